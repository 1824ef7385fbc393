"""Seeing inside firmware: the debugger's prompt, traces, profiles and waveforms."""
