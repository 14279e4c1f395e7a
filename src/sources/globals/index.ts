// Importing this wraps the globals once, before any game module can take a reference to them.
import { installChance } from './chance.ts';
import { installTime } from './time.ts';

installChance();
installTime();
