"""The files of speech research: CTM, STM, Kaldi and Praat."""
