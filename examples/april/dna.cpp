#include <april/logic/dna.h>

#include <iostream>

using namespace april;

constexpr ID IdFrog = 1;
constexpr ID IdEye = 2;

int main() {
    DNA mother;
    mother.initDNA({.kind_ = IdFrog, .cost_ = 2, .age_ = 100, .energy_ = 50});
    mother.addSensor(IdEye);
    mother.setGenes(IdEye, std::vector{0.5});

    DNA father;
    father.initDNA({.kind_ = IdFrog, .cost_ = 4, .age_ = 200, .energy_ = 50});
    father.setGenes(IdEye, std::vector{0.5, 7.0});

    DNA child;
    child.fromMerge(mother, father);
    const DNAView eye = child.getView(IdEye);
    std::cout << "cost " << child.cost() << ", age " << child.age() << ", " << child.sensors().size() << " sensor\n";
    std::cout << "genes " << eye.value(0) << " and " << eye.value(1) << "\n";
}

// > cost 3, age 150, 1 sensor
// > genes 0.5 and 7
