// A slicer's project keeps shapes that are not printed among those that are: modifiers, support blockers and enforcers,
// and negative volumes. Only its settings tell them apart.
#include "formats/3mf.h"

#include "formats/text.h"

typedef struct settings {
    vb_3mf *file;
    vb_error error;
    vb_3mf_aids *aids;   // of the object being read
    vb_3mf_aid volume;   // the latest
    double part_count;   // of that object
    double any_extruder; // 0 until one is named
} settings;

static double number_of(vb_attributes attributes, const char *name) {
    vb_text text = vb_text_of(vb_xml_text(attributes, name));
    double number;
    return vb_take_number(&text, &number) ? number : -1;
}

static bool start_object(settings *state, const char *id) {
    vb_3mf *file = state->file;
    bool ok = vb_push(&file->aids, &state->error, (vb_3mf_aids){0}) &&
              vb_remember(file->aid_lists, id, file->aids.count - 1, &state->error);
    state->aids = ok ? &file->aids.items[file->aids.count - 1] : NULL;
    state->part_count = 0;
    return ok;
}

static bool note_kind(settings *state, const char *kind) {
    bool is_negative = vb_word_is_among(vb_text_of(kind), "negative_part NegativeVolume");
    if (is_negative)
        vb_source_warn(state->file->job->source, "the holes that its slicer's negative volumes cut are left out");
    bool is_aid = is_negative || vb_word_is_among(vb_text_of(kind), "modifier_part support_blocker support_enforcer "
                                                                    "ParameterModifier SupportBlocker SupportEnforcer");
    return !is_aid || !state->aids || vb_push(state->aids, &state->error, state->volume);
}

// Extruder 0 is that of the object.
static void note_extruder(settings *state, double extruder) {
    if (extruder > 0 && state->any_extruder > 0 && extruder != state->any_extruder)
        vb_source_warn(state->file->job->source, "the colours of its filaments are left out");
    state->any_extruder = extruder > 0 ? extruder : state->any_extruder;
}

// Bambu Studio and OrcaSlicer list a part for each of an object's components, in order. PrusaSlicer and SuperSlicer
// list volumes, which are runs of its triangles.
static bool start_element(void *user, const char *name, vb_attributes attributes) {
    settings *state = user;
    const char *key = strcmp(name, "metadata") == 0 ? vb_xml_text(attributes, "key") : "";
    if (strcmp(name, "object") == 0)
        return start_object(state, vb_xml_text(attributes, "id"));
    if (strcmp(name, "part") == 0) {
        state->volume = (vb_3mf_aid){state->part_count, state->part_count, .part = number_of(attributes, "id")};
        state->part_count++;
        return note_kind(state, vb_xml_text(attributes, "subtype"));
    }
    if (strcmp(name, "volume") == 0)
        state->volume = (vb_3mf_aid){number_of(attributes, "firstid"), .last = number_of(attributes, "lastid")};
    if (strcmp(key, "extruder") == 0)
        note_extruder(state, number_of(attributes, "value"));
    return strcmp(key, "volume_type") != 0 || note_kind(state, vb_xml_text(attributes, "value"));
}

bool vb_3mf_read_slicer_settings(vb_3mf *file) {
    static const char *const parts[] = {"Metadata/model_settings.config", "Metadata/Slic3r_PE_model.config"};
    for (size_t i = 0; i < VB_COUNT_OF(parts); i++) {
        settings state = {.file = file};
        if (!vb_package_holds(file->package, parts[i]) ||
            vb_package_parse(file->package, parts[i], &(vb_xml){start_element, .user = &state, .error = &state.error}))
            continue;
        if (state.error.status != VB_ERROR_FORMAT)
            return vb_fail(file->job->error, state.error.status, "%s", state.error.message);
        vb_source_warn(file->job->source, "%s; its slicer's modifiers may be drawn as solids", state.error.message);
    }
    return true;
}

vb_3mf_aid_cursor vb_3mf_aids_of(const vb_3mf *file, const char *id) {
    uint32_t list = vb_recall(file->aid_lists, id);
    return (vb_3mf_aid_cursor){.aids = list == VB_NONE ? (vb_3mf_aids){0} : file->aids.items[list]};
}

bool vb_3mf_next_is_aid(vb_3mf_aid_cursor *cursor, double part) {
    double number = (double)cursor->seen++;
    while (cursor->next < cursor->aids.count && cursor->aids.items[cursor->next].last < number)
        cursor->next++;
    const vb_3mf_aid *aid = cursor->next < cursor->aids.count ? &cursor->aids.items[cursor->next] : NULL;
    return aid && aid->part == part && aid->first <= number;
}
