#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct user {
  char name[8];
  int marks[2];
};

struct team {
  struct user users[2];
  char rooms[2][4];
  int size;
};

// refuted memory: 'grid[0]' is used out of bounds
void past_a_row(void) {
  int grid[2][3];
  for (int j = 0; j <= 3; j++) grid[0][j] = 0;
}

// proved
void all_rows(void) {
  int grid[2][3];
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 3; j++) grid[i][j] = 0;
  memset(grid[0], 0, sizeof grid);
  for (int *cell = &grid[0][0]; cell < &grid[1][3]; cell++) *cell = 1;
}

// refuted memory: out of bounds
void past_a_variable_row(void) {
  int n = 2, grid[n][n];
  grid[0][n] = 0;
}

// refuted memory: 'users[0].marks' is used out of bounds
void past_a_last_member(void) {
  struct user users[2];
  users[0].marks[2] = 0;
}

// proved
void allocated_with_more_room(void) {
  struct user *user = malloc(sizeof *user + sizeof(int));
  if (user) user->marks[2] = 0;
  free(user);
}

// proved
void declared_with_more_room(void) {
  union {
    struct user user;
    char room[32];
  } padded;
  padded.user.marks[2] = 0;
}

// refuted memory: 'team.users' is used out of bounds
void past_an_outer_array(void) {
  struct team team;
  team.users[2].name[0] = 0;
}

// refuted memory: 'team.users' is used out of bounds
void copies_past_the_end(void) {
  struct team team;
  team.users[-1 + 3] = (struct user){0};
}

// refuted memory: 'user.name' is used out of bounds
void copies_a_long_name(void) {
  struct user user;
  strcpy(user.name, "Margaret");
}

// refuted memory: 'team.rooms[0]' is used out of bounds
void appends_to_a_row(void) {
  struct team team;
  strcpy(team.rooms[0], "12");
  strcat(team.rooms[0], "ab");
}

// refuted memory: 'user.name' is used out of bounds
void prints_a_long_name(void) {
  struct user user;
  sprintf(user.name, "user%d", 1000);
}

// refuted memory: 'user.name' is used out of bounds
void scans_a_long_name(void) {
  struct user user;
  scanf("%8s", user.name);
}

// refuted memory: 'user.name' is used out of bounds
void copies_to_the_middle(void) {
  struct user user;
  memcpy(&user.name[4], "12345", 5);
}

// proved
void fits(void) {
  struct user user;
  strcpy(user.name, "Mar");
  strcat(user.name, "gare");
}

// proved
void fills_exactly(void) {
  struct user user;
  sprintf(user.name, "user%d", 100);
  memcpy(user.name + 4, "1234", 4);
  memcpy(user.name + 8, "", 0);
  fgets(user.name, sizeof user.name, stdin);
  scanf("%7s", user.name);
}

// proved
// requires user |-> {} * string(name) && size(string(name)) <= 8
void rename_user(struct user *user, const char *name) { strcpy(user->name, name); }

// proved
void set_name(struct user *user, const char *bytes, size_t count) {
  memcpy(user->name, bytes, count);
}

// proved
// requires user |-> {} && i >= 0 && i <= 7
void cut_name(struct user *user, int i) { user->name[i] = 0; }

struct entry {
  int count;
  char word[16];
};

// proved
void prints_a_later_member(void) {
  struct entry entry;
  if (scanf("%15s", entry.word) == 1) puts(entry.word);
}

// refuted initialization
void tests_an_earlier_member(void) {
  struct entry entry;
  if (scanf("%15s", entry.word) == 1 && entry.count) puts(entry.word);
}
