#include <april/plugins/aprilplugininterf.h>

namespace {

class Refusing : public AprilPluginInterf {
public:
    std::string name() override { return "refusing"; }

protected:
    bool initialised() override { return false; }
};

}  // namespace

APRIL_PLUGIN(Refusing)
