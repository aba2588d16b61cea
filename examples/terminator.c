// Values move between the variables, and no linear or lexicographic measure ranks every round.
// Terminator finds measures of which one falls across any number of rounds.
void shuffle(int x, int y, int z, unsigned choices) {
  while (x > 0 && y > 0 && z > 0) {
    int old_x = x, old_y = y, old_z = z;
    if (choices % 3 == 0) x = old_y - 1, y = old_z - 1, z = old_y - 1;
    else if (choices % 3 == 1) y = old_z - 1, z = old_y - 1;
    else x = old_y - 1, y = old_x, z = old_z - 1;
    choices = choices * 69069 + 1;
  }
}
