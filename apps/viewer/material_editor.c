#include "edits.h"
#include "interface.h"

#include <math.h>

typedef enum control { SLIDER, AMOUNT, COLOR, GLOW, CHECK, ALPHA_MODE } control;

typedef struct property {
    vb_ui_label label;
    control control;
    size_t offset;
    double least, most;
    size_t needs; // unless 0, the offset of a factor without which it has no effect
} property;

#define AT(field) offsetof(vb_material, field)

static const property basics[] = {
    {{"base colour", "multiplies its texture, as each factor does"}, COLOR, AT(base_color), 0, 1, 0},
    {{"metallic", NULL}, SLIDER, AT(metallic), 0, 1, 0},
    {{"roughness", NULL}, SLIDER, AT(roughness), 0, 1, 0},
    {{"emissive", NULL}, GLOW, AT(emissive), 0, 1e9, 0},
    {{"alpha mode", NULL}, ALPHA_MODE, AT(alpha_mode), 0, 0, 0},
    {{"two-sided", NULL}, CHECK, AT(two_sided), 0, 0, 0},
};

static const property opacity = {{"opacity", NULL}, SLIDER, AT(base_color[3]), 0, 1, 0};
static const property cutoff = {{"cutoff", "a hole where alpha is below this"}, SLIDER, AT(alpha_cutoff), 0, 1, 0};

static const property extras[] = {
    {{"normal scale", NULL}, SLIDER, AT(normal_scale), -4, 4, 0},
    {{"occlusion", "the strength of its occlusion map"}, SLIDER, AT(occlusion_strength), 0, 1, 0},
    {{"ior", "the index of refraction"}, SLIDER, AT(ior), 1, 3, 0},
    {{"specular", NULL}, SLIDER, AT(specular), 0, 1, 0},
    {{"specular colour", NULL}, COLOR, AT(specular_color), 0, 1, AT(specular)},
    {{"clearcoat", NULL}, SLIDER, AT(clearcoat), 0, 1, 0},
    {{"coat roughness", NULL}, SLIDER, AT(clearcoat_roughness), 0, 1, AT(clearcoat)},
    {{"sheen", NULL}, COLOR, AT(sheen_color), 0, 1, 0},
    {{"sheen roughness", NULL}, SLIDER, AT(sheen_roughness), 0, 1, 0},
    {{"anisotropy", NULL}, SLIDER, AT(anisotropy), 0, 1, 0},
    {{"its rotation", "in radians"}, SLIDER, AT(anisotropy_rotation), -M_PI, M_PI, AT(anisotropy)},
    {{"iridescence", NULL}, SLIDER, AT(iridescence), 0, 1, 0},
    {{"film ior", NULL}, SLIDER, AT(iridescence_ior), 1, 3, AT(iridescence)},
    {{"film thickness", "in nanometres"}, AMOUNT, AT(iridescence_thickness[1]), 0, 1e4, AT(iridescence)},
    {{"translucency", "diffuse transmission, as of a leaf"}, SLIDER, AT(diffuse_transmission), 0, 1, 0},
    {{"its colour", NULL}, COLOR, AT(diffuse_transmission_color), 0, 1, AT(diffuse_transmission)},
    {{"transmission", "as of glass"}, SLIDER, AT(transmission), 0, 1, 0},
    {{"thickness", "0 is a thin wall"}, AMOUNT, AT(thickness), 0, 1e9, AT(transmission)},
    {{"dispersion", NULL}, AMOUNT, AT(dispersion), 0, 100, AT(thickness)},
    {{"attenuation", "what is left of white light"}, COLOR, AT(attenuation_color), 0, 1, AT(thickness)},
    {{"after distance", NULL}, AMOUNT, AT(attenuation_distance), 1e-6, 1e9, AT(thickness)},
    {{"unlit", NULL}, CHECK, AT(unlit), 0, 0, 0},
    {{"forward", "shade it while rasterising"}, CHECK, AT(forward), 0, 0, 0},
};

// A colour, and a strength that takes it past white.
static bool show_glow(const property *glow, float emissive[3]) {
    float strength = fmaxf(1, fmaxf(emissive[0], fmaxf(emissive[1], emissive[2]))), color[3];
    for (int i = 0; i < 3; i++)
        color[i] = emissive[i] / strength;
    bool changed = vb_ui_linear_color(glow->label, color);
    float brightest = fmaxf(color[0], fmaxf(color[1], color[2])), peak = strength * brightest;
    if (brightest > 0 && vb_ui_amount((vb_ui_label){.name = "strength"}, &peak, 1e-3, glow->most, "%.3g")) {
        strength = peak / brightest;
        changed = true;
    }
    for (int i = 0; changed && i < 3; i++)
        emissive[i] = color[i] * strength;
    return changed;
}

static bool show_property(const property *shown, vb_material *material) {
    static const char *const modes[] = {"opaque", "mask", "blend", "dither"};
    void *field = (char *)material + shown->offset;
    if (shown->needs && *(const float *)((const char *)material + shown->needs) == 0)
        return false;
    switch (shown->control) {
    case SLIDER:
        return vb_ui_slider(shown->label, field, shown->least, shown->most, "%.2f");
    case AMOUNT:
        return vb_ui_amount(shown->label, field, shown->least, shown->most, "%.3g");
    case COLOR:
        return vb_ui_linear_color(shown->label, field);
    case GLOW:
        return show_glow(shown, field);
    case CHECK:
        return vb_ui_check(shown->label, field);
    default:
        return vb_ui_choice(shown->label, modes, VB_CLI_COUNT(modes), field);
    }
}

static bool show_properties(vb_material *material) {
    bool changed = false;
    for (size_t i = 0; i < VB_CLI_COUNT(basics); i++)
        changed |= show_property(&basics[i], material);
    if (material->alpha_mode != VB_ALPHA_OPAQUE)
        changed |= show_property(&opacity, material);
    if (material->alpha_mode == VB_ALPHA_MASK)
        changed |= show_property(&cutoff, material);
    return changed;
}

static void name_material(const vb_scene *scene, uint32_t number, char *name, size_t size) {
    vb_material material;
    if (!vb_scene_get_material(scene, number, &material, NULL))
        snprintf(name, size, "choose one");
    else if (material.name && *material.name)
        snprintf(name, size, "%s", material.name);
    else
        snprintf(name, size, "material %u", number);
}

void vb_material_editor_show(vb_viewer *viewer) {
    vb_stage *stage = &viewer->stage;
    vb_list_show((vb_ui_label){"material", "a change shows wherever it is used"}, stage->scene, VB_KIND_MATERIAL,
                 name_material, &viewer->selection.material);
    uint32_t number = viewer->selection.material;
    vb_material material;
    if (!vb_scene_get_material(stage->scene, number, &material, NULL))
        return;
    bool changed = show_properties(&material);
    bool unfolded = vb_ui_subsection("More");
    for (size_t i = 0; unfolded && i < VB_CLI_COUNT(extras); i++)
        changed |= show_property(&extras[i], &material);
    vb_error error;
    if (changed)
        vb_viewer_edited(viewer, vb_edit_material(stage, number, &material, &error), &error);
    if (vb_is_edited(stage, VB_KIND_MATERIAL, number) && vb_ui_buttons("Revert", NULL, NULL))
        vb_viewer_edited(viewer, vb_revert(stage, VB_KIND_MATERIAL, number, &error), &error);
}
