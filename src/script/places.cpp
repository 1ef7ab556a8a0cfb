#include "script/places.h"

#include <algorithm>
#include <map>

namespace orrery::script {
namespace {

/// What an edit does to the places in its root. It is worked out before the edit, and carried out if that succeeds.
class Upheaval {
public:
    Upheaval(const Root& root, const bw::Edit& edit) : depth_(edit.path.size()) {
        if (!disturbs(root, edit)) return;
        std::map<bw::Path, std::shared_ptr<Root>> taken;
        for (Place* place : root.places) {
            const bw::Path& path = place->path;
            cut_ = depth_ + (edit.slice ? 1 : 0);
            if (path.size() < cut_ || !std::equal(edit.path.begin(), edit.path.end(), path.begin())) continue;
            if (edit.slice && path[depth_] >= edit.slice->last) {
                shifted_.push_back(place);
            } else if (!edit.slice || path[depth_] >= edit.slice->first) {
                const bw::Path way(path.begin(), path.begin() + cut_);
                std::shared_ptr<Root>& own = taken[way];
                if (!own) {
                    own = std::make_shared<Root>(
                        Root{.type = &typeAt(*root.type, way), .taken = valueAt(root.value(), way)});
                }
                removed_.emplace_back(place, own);
            }
        }
        if (edit.slice) growth_ = edit.value.items().size() - (edit.slice->last - edit.slice->first);
    }

    void carryOut() const {
        for (Place* place : shifted_) place->path[depth_] += growth_;
        for (const auto& [place, root] : removed_) {
            place->leave();
            place->join(root);
            place->path.erase(place->path.begin(), place->path.begin() + cut_);
        }
    }

private:
    /// Setting a number or appending an item must not cost a look at every place.
    static bool disturbs(const Root& root, const bw::Edit& edit) {
        const bw::Value& old = valueAt(root.value(), edit.path);
        if (edit.slice) return edit.slice->first < old.items().size();
        return old.isSequence() || old.kind() == bw::Value::Kind::Dict;
    }

    std::size_t depth_;
    std::size_t cut_ = 0;
    std::uint32_t growth_ = 0;  ///< It wraps around for a loss.
    std::vector<Place*> shifted_;
    std::vector<std::pair<Place*, std::shared_ptr<Root>>> removed_;
};

}  // namespace

void change(const std::shared_ptr<Root> root, bw::Edit edit) {  // NOLINT(performance-unnecessary-value-param)
    const Upheaval upheaval(*root, edit);
    if (root->entity) {
        root->entity->edit(*root->property, std::move(edit));
    } else {
        applyEdit(*root->type, root->taken, edit);
    }
    upheaval.carryOut();
}

}  // namespace orrery::script
