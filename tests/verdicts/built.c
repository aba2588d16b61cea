// flags: --property memory,leaks,termination
// Structures that a function builds to any size, and takes apart.
#include <stddef.h>
#include <stdlib.h>
#include <sys/queue.h>

#define TIMES for (int left = rand(); left > 0; left--)
#define NEW(type) ((type *)allocate(sizeof(type)))
#define OWNER(link, type, member) ((type *)((char *)(link)-offsetof(type, member)))

// proved
static void *allocate(size_t size) {
  void *block = malloc(size);
  if (!block) abort();
  return block;
}

struct ring {
  struct ring *next, *prev;
};

#define RING_INIT(head) ((head)->next = (head)->prev = (head))
#define RING_APPEND(head, link)                                                                    \
  ((link)->next = (head), (link)->prev = (head)->prev, (head)->prev->next = (link),                \
   (head)->prev = (link))
#define RING_REMOVE(link) ((link)->prev->next = (link)->next, (link)->next->prev = (link)->prev)

struct member {
  int age;
  struct ring link;
};

struct club {
  struct ring members, link;
};

// proved
void intrusive_rings(void) {
  struct ring clubs;
  RING_INIT(&clubs);
  TIMES {
    struct club *club = NEW(struct club);
    RING_INIT(&club->members);
    RING_APPEND(&clubs, &club->link);
    TIMES {
      struct member *member = NEW(struct member);
      RING_APPEND(&club->members, &member->link);
    }
  }
  while (clubs.next != &clubs) {
    struct club *club = OWNER(clubs.next, struct club, link);
    while (club->members.prev != &club->members) {
      struct member *member = OWNER(club->members.prev, struct member, link);
      RING_REMOVE(&member->link);
      free(member);
    }
    RING_REMOVE(&club->link);
    free(club);
  }
}

struct twig {
  struct twig *parent, *left, *right;
};

// proved
void tree_with_parents(void) {
  struct twig *root = NEW(struct twig);
  *root = (struct twig){NULL, NULL, NULL};
  TIMES {
    struct twig *at = root, **place;
    while (*(place = rand() % 2 ? &at->left : &at->right)) at = *place;
    *place = NEW(struct twig);
    **place = (struct twig){at, NULL, NULL};
  }
  while (root) {
    struct twig *leaf = root;
    while (leaf->left || leaf->right) leaf = leaf->left ? leaf->left : leaf->right;
    if (!leaf->parent) root = NULL;
    else if (leaf->parent->left == leaf) leaf->parent->left = NULL;
    else leaf->parent->right = NULL;
    free(leaf);
  }
}

struct task {
  char *name;
  LIST_ENTRY(task) entry;
};

// proved
void list_with_removal(void) {
  LIST_HEAD(, task) tasks = LIST_HEAD_INITIALIZER(tasks);
  TIMES {
    struct task *task = NEW(struct task);
    task->name = rand() % 2 ? allocate((size_t)rand()) : NULL;
    LIST_INSERT_HEAD(&tasks, task, entry);
  }
  for (int all = 0; all < 2; all++)
    for (struct task *task = LIST_FIRST(&tasks), *next; task; task = next) {
      next = LIST_NEXT(task, entry);
      if (!all && rand() % 2) continue;
      LIST_REMOVE(task, entry);
      free(task->name);
      free(task);
    }
}

struct cell {
  struct cell *next;
  int key;
};

struct queue {
  struct cell *first, *last;
  unsigned length;
};

struct desk {
  struct queue queue;
  struct desk *next;
};

// proved
void queues_with_tails(void) {
  struct desk *desks = NULL;
  TIMES {
    struct desk *desk = NEW(struct desk);
    *desk = (struct desk){{NULL, NULL, 0}, desks};
    desks = desk;
  }
  TIMES {
    struct desk *desk = desks;
    while (desk && rand() % 2) desk = desk->next;
    if (!desk) continue;
    struct cell *cell = NEW(struct cell);
    cell->next = NULL;
    if (desk->queue.last) desk->queue.last->next = cell;
    else desk->queue.first = cell;
    desk->queue.last = cell;
  }
  for (struct desk *rest; desks; desks = rest) {
    for (struct cell *cell = desks->queue.first, *next; cell; cell = next) {
      next = cell->next;
      free(cell);
    }
    rest = desks->next;
    free(desks);
  }
}

// proved
void counted(void) {
  int length = rand();
  struct cell *list = NULL;
  for (int i = 0; i < length; i++) {
    struct cell *cell = NEW(struct cell);
    cell->next = list;
    list = cell;
  }
  for (int i = 0; i < length; i++) {
    struct cell *cell = list;
    list = cell->next;
    free(cell);
  }
}

// proved
void sorted(void) {
  struct cell *list = NULL;
  TIMES {
    struct cell *cell = NEW(struct cell), **at = &list;
    cell->key = rand();
    while (*at && (*at)->key < cell->key) at = &(*at)->next;
    cell->next = *at;
    *at = cell;
  }
  for (struct cell *next; list; list = next) {
    next = list->next;
    free(list);
  }
}

struct kin {
  struct kin *child, *sibling, *parent;
};

// proved
static void disown(struct kin *kin) {
  for (struct kin *child = kin->child, *next; child; child = next) {
    next = child->sibling;
    disown(child);
  }
  free(kin);
}

// proved
void family(void) {
  struct kin *root = NEW(struct kin);
  *root = (struct kin){NULL, NULL, NULL};
  TIMES {
    struct kin *at = root;
    while (at->child && rand() % 2)
      for (at = at->child; at->sibling && rand() % 2;) at = at->sibling;
    struct kin *born = NEW(struct kin);
    *born = (struct kin){NULL, at->child, at};
    at->child = born;
  }
  disown(root);
}

// proved
void growing_array(void) {
  size_t count = 0;
  char **words = NULL;
  for (int left = rand(); left > 0 && count < 100000; left--) {
    char **more = realloc(words, (count + 1) * sizeof *words);
    if (!more) abort();
    words = more;
    words[count++] = allocate(10);
  }
  for (size_t i = 0; i < count; i++) free(words[i]);
  free(words);
}
