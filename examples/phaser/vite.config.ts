import retick from 'retick/vite';
import { defineConfig } from 'vite';

export default defineConfig({
  plugins: [retick({ record: true, watch: 'round' })],
});
