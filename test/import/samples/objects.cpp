// Comdats, vtables, exceptions and namespaces.
namespace shapes {
template <class T> struct Pair {
  T items[2];
  T sum() const { return items[0] + items[1]; }
  static int made;
};
template <class T> int Pair<T>::made = 1;
} // namespace shapes

struct Base { virtual int size() { return 1; } };
struct Derived : Base { int size() override { return 2; } ~Derived(); };
int risky(int, ...);

int measure(shapes::Pair<int> &pair, Base *base) {
  Derived local;
  int result = 0;
  try {
    if (base) result = risky(base->size());
  } catch (int code) {
    return code;
  }
  return result + pair.sum() + local.size() + shapes::Pair<float>::made;
}
