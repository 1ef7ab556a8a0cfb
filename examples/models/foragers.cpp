#include "foragers.h"

#include <orrery/main.h>

int main(int argc, char** argv) { return orrery::main(argc, argv, orrery::build<examples::Foraging>); }
