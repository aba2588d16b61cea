struct node {
  struct node *next;
  int key;
};

// One branch forgets to advance. No state repeats, since the count goes on rising.
unsigned long count_zeros(const struct node *list) {
  unsigned long zeros = 0;
  while (list)
    if (list->key) list = list->next;
    else zeros++;
  return zeros;
}
