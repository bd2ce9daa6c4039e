"""From a file or a frame to scores, games or lists. All guessing happens here."""
