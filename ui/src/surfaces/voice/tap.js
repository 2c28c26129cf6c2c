// Runs on the audio thread, so a busy window drops no sound. It hands on 16-bit samples, 64 ms at a time.

const PIECE = 1024;

registerProcessor(
  "tap",
  class extends AudioWorkletProcessor {
    piece = new Int16Array(PIECE);
    filled = 0;

    process([channels]) {
      for (const sample of channels[0] ?? []) {
        this.piece[this.filled++] = Math.max(-1, Math.min(1, sample)) * 0x7fff;
        if (this.filled < PIECE) continue;
        this.port.postMessage(this.piece);
        this.filled = 0;
      }
      return true;
    }
  },
);
