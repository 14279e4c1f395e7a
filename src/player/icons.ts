/** Outlines on a 24 by 24 grid. */
export const ICONS = {
  play: 'M8 5.5v13l10.5-6.5z',
  pause: 'M7.5 6h2v12h-2zM14.5 6h2v12h-2z',
  again: 'M4.5 12a7.5 7.5 0 1 0 2.4-5.5L4.5 9M4.5 4.5V9H9',
  stepBack: 'M14.5 6.5 9 12l5.5 5.5',
  stepOn: 'M9.5 6.5 15 12l-5.5 5.5',
  markerBack: 'M6 6v12M18 6.5v11L9.5 12z',
  markerOn: 'M18 6v12M6 6.5v11l8.5-5.5z',
  sound: 'M4 9.5h3l4.5-4v13l-4.5-4H4zM15 9a4.5 4.5 0 0 1 0 6M17.5 6.5a8 8 0 0 1 0 11',
  muted: 'M4 9.5h3l4.5-4v13l-4.5-4H4zM15.5 9.5l5 5M20.5 9.5l-5 5',
  link: 'M9.5 14.5l5-5M11 7l1.5-1.5a4.2 4.2 0 0 1 6 6L17 13M13 17l-1.5 1.5a4.2 4.2 0 0 1-6-6L7 11',
  panel: 'M5 5h14a1 1 0 0 1 1 1v12a1 1 0 0 1-1 1H5a1 1 0 0 1-1-1V6a1 1 0 0 1 1-1zM14 5v14',
  fullScreen: 'M4.5 9V4.5H9M15 4.5h4.5V9M19.5 15v4.5H15M9 19.5H4.5V15',
  open: 'M4 18V6h5.5l2 2.5H20V18z',
  save: 'M12 4.5v10M8 11l4 4 4-4M5 19h14',
  keys: 'M4 6.5h16a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1H4a1 1 0 0 1-1-1v-9a1 1 0 0 1 1-1zM7 10h.01M10.3 10h.01M13.7 10h.01M17 10h.01M8.5 14h7',
  takeOver: 'M6 4v16M6 14c0-4 3-6 7-6h6M15.5 4.5 19 8l-3.5 3.5',
  record: 'M12 7.5a4.5 4.5 0 1 0 0 9 4.5 4.5 0 0 0 0-9z',
  stop: 'M7.5 7.5h9v9h-9z',
  pin: 'M9 4.5h6l-.5 6 3 3.5h-11l3-3.5zM12 14v6',
  video: 'M4 7h11v10H4zM15 11l5-3v8l-5-3',
  plot: 'M4 17l5-7 4 4 7-8',
  close: 'M7 7l10 10M17 7 7 17',
  good: 'M5.5 12.5l4.5 4.5 8.5-9.5',
  warning: 'M12 4.5 20.5 19h-17zM12 10v4M12 16.5h.01',
} as const;

export type IconName = keyof typeof ICONS;
