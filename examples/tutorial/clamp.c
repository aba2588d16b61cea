/*@ ensures low <= \result <= high; */
int clamp(int priority, int low, int high) {
  if (priority < low) return low;
  if (priority > high) return high;
  return priority;
}
