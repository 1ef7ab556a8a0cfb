#include <april/batch/kind_spec.h>

#include <iostream>

using namespace april;

int main() {
    const auto world = make<World>("pond", 1000);
    const ID frog =
        addKind(*world, {.name = "frog", .energy = 40, .age = 100, .heredity = {.rate = 0.05, .sigma = 0.2}});
    const Ref<Actor> mother = adopt(world->createActor(frog));
    const Ref<Actor> father = adopt(world->createActor(frog));

    const Ref<Actor> child = adopt(world->createOffspring(mother, father));
    std::cout << "generation " << child->generation() << ", and each parent has " << mother->energy() << " left\n";
    if (adopt(world->createOffspring(mother)) == nullptr) std::cout << "too little for a child of her own\n";
}

// > generation 1, and each parent has 20 left
// > too little for a child of her own
