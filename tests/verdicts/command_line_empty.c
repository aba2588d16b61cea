// flags: --entry main

// C lets argc be 0.
// unknown memory: may be null
int main(int argc, char **argv) { return argv[0][0]; }
