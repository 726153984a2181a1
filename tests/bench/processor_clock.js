// Emscripten answers every clock from this function. Natively the bench reads processor time, and so it must here.
performance.now = () => {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
};
