"""What every game has around it: a title, pause, game over, initials and high scores."""
