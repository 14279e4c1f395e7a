import retick from 'retick/vite';

export default { plugins: [retick()] };
