import { testRecordings } from 'retick/vitest';

testRecordings('.', 'test/recordings');
