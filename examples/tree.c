// A binary search tree, and a whole program that builds one of any size and frees it.
#include <stdlib.h>

struct branch {
  int key;
  struct branch *smaller, *larger;
};

struct branch *insert(struct branch *root, int key) {
  if (!root) {
    root = calloc(1, sizeof *root);
    if (root) root->key = key;
  } else if (key < root->key) {
    root->smaller = insert(root->smaller, key);
  } else {
    root->larger = insert(root->larger, key);
  }
  return root;
}

void destroy(struct branch *root) {
  if (!root) return;
  destroy(root->smaller);
  destroy(root->larger);
  free(root);
}

int main(void) {
  struct branch *root = NULL;
  for (int left = rand(); left > 0; left--) root = insert(root, rand());
  destroy(root);
  return 0;
}
