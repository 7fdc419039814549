// The text of the sketch takes the place of this file. It comes last, so that its macros change nothing of ours.
