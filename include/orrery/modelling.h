#pragma once

// All that an agent-based model is written with.

#include <orrery/engine/agents.h>
#include <orrery/engine/event.h>
#include <orrery/engine/input_files.h>
#include <orrery/engine/math.h>
#include <orrery/engine/model.h>
#include <orrery/engine/property.h>
#include <orrery/engine/select.h>
#include <orrery/space/cell_field.h>
#include <orrery/space/grid_agents.h>
#include <orrery/space/label.h>
#include <orrery/space/network.h>
#include <orrery/space/plane.h>
