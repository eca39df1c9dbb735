// ImGui's widgets. It reads "%" in a format and "##" in a label, so other people's text is never passed as either.
#include "ui.h"

#include <imgui.h>

#include <algorithm>
#include <cmath>

namespace {

constexpr float LABEL_SHARE = 0.51f, VECTOR_LABEL_SHARE = 0.25f;
constexpr double LEAST_STEP = 1e-3;

// Draws the label, and leaves the rest of the row to a control, which ends with end_row.
void begin_row(vb_ui_label label, float share = LABEL_SHARE) {
    float control = ImGui::GetCursorPosX() + share * ImGui::GetContentRegionAvail().x;
    ImGui::PushID(label.name);
    ImGui::AlignTextToFramePadding();
    ImGui::TextUnformatted(label.name);
    if (label.help && ImGui::IsItemHovered() && ImGui::BeginTooltip()) {
        ImGui::PushTextWrapPos(20 * ImGui::GetFontSize());
        ImGui::TextUnformatted(label.help);
        ImGui::PopTextWrapPos();
        ImGui::EndTooltip();
    }
    ImGui::SameLine(control);
    ImGui::SetNextItemWidth(-FLT_MIN);
}

bool end_row(bool changed) {
    ImGui::PopID();
    return changed;
}

bool float_number(vb_ui_label label, float *value, double least, double most, double step, const char *format) {
    double number = *value;
    bool changed = vb_ui_number(label, &number, least, most, step, format);
    *value = changed ? float(number) : *value;
    return changed;
}

float encode_srgb(float linear) {
    return linear <= 0.0031308f ? 12.92f * linear : 1.055f * std::pow(linear, 1 / 2.4f) - 0.055f;
}

float decode_srgb(float encoded) {
    return encoded <= 0.04045f ? encoded / 12.92f : std::pow((encoded + 0.055f) / 1.055f, 2.4f);
}

bool pick_color(vb_ui_label label, float color[3]) {
    begin_row(label);
    return end_row(ImGui::ColorEdit3("", color, ImGuiColorEditFlags_DisplayHex));
}

} // namespace

bool vb_ui_section(const char *label, bool unfolded_at_first) {
    ImGui::Spacing();
    return ImGui::CollapsingHeader(label, unfolded_at_first ? ImGuiTreeNodeFlags_DefaultOpen : 0);
}

bool vb_ui_subsection(const char *label) {
    return ImGui::TreeNodeEx(label, ImGuiTreeNodeFlags_NoTreePushOnOpen | ImGuiTreeNodeFlags_SpanAvailWidth);
}

uint32_t vb_ui_begin_tabs(const char *const *labels, uint32_t count) {
    uint32_t open = 0;
    ImGui::Spacing();
    if (ImGui::BeginTabBar("tabs")) {
        for (uint32_t i = 0; i < count; i++) {
            if (ImGui::BeginTabItem(labels[i])) {
                open = i;
                ImGui::EndTabItem();
            }
        }
        ImGui::EndTabBar();
    }
    ImGui::BeginChild(labels[open], {0, 0}, 0, ImGuiWindowFlags_NoNav);
    return open;
}

void vb_ui_end_tabs() {
    ImGui::EndChild();
}

void vb_ui_text(vb_ui_tone tone, const char *text) {
    const ImU32 colors[] = {ImGui::GetColorU32(ImGuiCol_Text), ImGui::GetColorU32(ImGuiCol_TextDisabled),
                            ImGui::GetColorU32(ImGuiCol_TextLink), IM_COL32(255, 130, 120, 255)};
    ImGui::PushStyleColor(ImGuiCol_Text, colors[tone]);
    ImGui::TextWrapped("%s", text);
    ImGui::PopStyleColor();
}

void vb_ui_fact(const char *name, const char *text) {
    ImGui::TextDisabled("%s", name);
    ImGui::SameLine();
    float spare = ImGui::GetContentRegionAvail().x - ImGui::CalcTextSize(text).x;
    if (spare >= 0)
        ImGui::SetCursorPosX(ImGui::GetCursorPosX() + spare);
    else
        ImGui::NewLine();
    ImGui::PushTextWrapPos(spare >= 0 ? -1 : 0);
    ImGui::TextUnformatted(text);
    ImGui::PopTextWrapPos();
}

void vb_ui_bar(const char *name, const char *text, double share) {
    ImVec2 corner = ImGui::GetCursorScreenPos();
    ImVec2 end = {corner.x + float(share) * ImGui::GetContentRegionAvail().x, corner.y + ImGui::GetTextLineHeight()};
    ImGui::GetWindowDrawList()->AddRectFilled(corner, end, ImGui::GetColorU32(ImGuiCol_FrameBgActive, 0.6f));
    vb_ui_fact(name, text);
}

void vb_ui_rule() {
    ImGui::Separator();
}

void vb_ui_progress(const char *text, double share) {
    ImGui::TextDisabled("%s", text);
    ImGui::ProgressBar(share >= 0 ? float(share) : -float(ImGui::GetTime()) / 2, {-FLT_MIN, ImGui::GetFontSize() / 2},
                       "");
}

bool vb_ui_check(vb_ui_label label, bool *value) {
    begin_row(label);
    return end_row(ImGui::Checkbox("", value));
}

bool vb_ui_number(vb_ui_label label, double *value, double least, double most, double step, const char *format) {
    begin_row(label);
    ImGuiSliderFlags flags = ImGuiSliderFlags_AlwaysClamp;
    return end_row(step > 0
                       ? ImGui::DragScalar("", ImGuiDataType_Double, value, float(step), &least, &most, format, flags)
                       : ImGui::SliderScalar("", ImGuiDataType_Double, value, &least, &most, format, flags));
}

bool vb_ui_slider(vb_ui_label label, float *value, double least, double most, const char *format) {
    return float_number(label, value, least, most, 0, format);
}

bool vb_ui_amount(vb_ui_label label, float *value, double least, double most, const char *format) {
    float finite = float(std::min(double(*value), most));
    bool changed = float_number(label, &finite, least, most, finite > 0 ? finite / 100 : LEAST_STEP, format);
    *value = changed ? finite : *value;
    return changed;
}

bool vb_ui_vector(vb_ui_label label, double xyz[3], double step) {
    begin_row(label, VECTOR_LABEL_SHARE);
    return end_row(ImGui::DragScalarN("", ImGuiDataType_Double, xyz, 3, float(step), nullptr, nullptr, "%.5g",
                                      ImGuiSliderFlags_NoRoundToFormat));
}

bool vb_ui_color(vb_ui_label label, uint8_t rgb[3]) {
    float color[3] = {float(rgb[0]) / 255, float(rgb[1]) / 255, float(rgb[2]) / 255};
    bool changed = pick_color(label, color);
    for (int i = 0; i < 3; i++)
        rgb[i] = uint8_t(color[i] * 255 + 0.5f);
    return changed;
}

bool vb_ui_linear_color(vb_ui_label label, float rgb[3]) {
    float color[3] = {encode_srgb(rgb[0]), encode_srgb(rgb[1]), encode_srgb(rgb[2])};
    bool changed = pick_color(label, color);
    for (int i = 0; changed && i < 3; i++)
        rgb[i] = std::min(decode_srgb(color[i]), 1.f);
    return changed;
}

bool vb_ui_choice(vb_ui_label label, const char *const *words, uint32_t count, uint32_t *chosen) {
    uint32_t before = *chosen;
    if (!vb_ui_begin_list(label, words[before]))
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (words[i] && vb_ui_item(words[i], i == before))
            *chosen = i;
    vb_ui_end_list();
    return *chosen != before;
}

bool vb_ui_field(const char *hint, char *text, size_t size, bool on_enter) {
    ImGui::PushID(hint);
    ImGui::SetNextItemWidth(-FLT_MIN);
    return end_row(ImGui::InputTextWithHint("", hint, text, size,
                                            ImGuiInputTextFlags_EscapeClearsAll |
                                                (on_enter ? ImGuiInputTextFlags_EnterReturnsTrue : 0)));
}

bool vb_ui_begin_list(vb_ui_label label, const char *text) {
    begin_row(label);
    ImVec2 corner = ImGui::GetCursorScreenPos(), padding = ImGui::GetStyle().FramePadding;
    float height = ImGui::GetFrameHeight(), right = corner.x + ImGui::GetContentRegionAvail().x - height;
    ImVec4 clip = {corner.x, corner.y, right, corner.y + height};
    ImDrawList *row = ImGui::GetWindowDrawList();
    bool open = ImGui::BeginCombo("", nullptr, ImGuiComboFlags_HeightLarge);
    row->AddText(ImGui::GetFont(), ImGui::GetFontSize(), {corner.x + padding.x, corner.y + padding.y},
                 ImGui::GetColorU32(ImGuiCol_Text), text, nullptr, 0, &clip);
    return open || end_row(false);
}

bool vb_ui_item(const char *text, bool chosen) {
    ImGui::PushID(int(ImGui::GetCursorPosY())); // names can repeat
    bool pressed = ImGui::Selectable("");
    ImGui::PopID();
    ImGui::SameLine(0, 0);
    ImGui::TextColored(ImGui::GetStyleColorVec4(chosen ? ImGuiCol_TextLink : ImGuiCol_Text), "%s", text);
    return pressed;
}

void vb_ui_end_list() {
    ImGui::EndCombo();
    ImGui::PopID();
}

int vb_ui_buttons(const char *first, const char *second, const char *third) {
    const char *labels[] = {first, second, third};
    int count = !second ? 1 : !third ? 2 : 3, pressed = 0;
    float gap = ImGui::GetStyle().ItemSpacing.x, width = (ImGui::GetContentRegionAvail().x + gap) / float(count) - gap;
    for (int i = 0; i < count; i++) {
        if (i)
            ImGui::SameLine();
        pressed = ImGui::Button(labels[i], {width, 0}) ? i + 1 : pressed;
    }
    return pressed;
}
