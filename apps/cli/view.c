#include "camera.h"

const vb_command vb_view_command = {
    .name = "view",
    .usage = "SCENE [options]",
    .summary = "Explore a scene in a window, with every switch live and LOD at 1 pixel",
    .examples = "  visbuf view model.glb\n"
                "  visbuf view demo:town --debug cluster --size 1920x1080\n",
    .bit = VB_CLI_VIEW,
    .least_arguments = 1,
    .most_arguments = 1,
    .check = vb_cli_check_camera_options,
    .run = vb_cli_view,
};
