//! A recording.

use std::f64::consts::TAU;

/// A WAV file of one tone, in 8 bits at 8 kHz.
pub fn wav(seconds: u32) -> Vec<u8> {
    let length = seconds * 8000;
    let numbers = |all: &[u32]| all.iter().flat_map(|number| number.to_le_bytes()).collect::<Vec<_>>();
    let format = numbers(&[16, 0x1_0001, 8000, 8000, 0x8_0001]);
    let mut wav = [b"RIFF", &numbers(&[36 + length])[..], b"WAVEfmt ", &format, b"data", &numbers(&[length])].concat();
    wav.extend((0..length).map(|at| (128.0 + 60.0 * (f64::from(at) * TAU / 20.0).sin()) as u8));
    wav
}
