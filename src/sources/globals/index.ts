// Importing this wraps the globals once, before any game module can take a reference to them.

import { installLocalTime } from './local-time.ts';
import { installLocale } from './locale.ts';
import { installPortable } from './portable.ts';
import { installRandom } from './random.ts';
import { installTime } from './time.ts';

installPortable();
installRandom();
installTime();
installLocalTime();
installLocale();
