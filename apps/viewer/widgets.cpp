// ImGui's widgets. It reads "%" in a format and "##" in a label, so other people's text is never passed as either.
#include "ui.h"

#include <imgui.h>

namespace {

constexpr float LABEL_SHARE = 0.55f;

// Draws the label, and leaves the rest of the row to a control, which ends with end_row.
void begin_row(vb_ui_label label) {
    float control = ImGui::GetCursorPosX() + LABEL_SHARE * ImGui::GetContentRegionAvail().x;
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

} // namespace

bool vb_ui_section(const char *label, bool unfolded_at_first) {
    ImGui::Spacing();
    return ImGui::CollapsingHeader(label, unfolded_at_first ? ImGuiTreeNodeFlags_DefaultOpen : 0);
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

bool vb_ui_color(vb_ui_label label, uint8_t rgb[3]) {
    begin_row(label);
    float color[3] = {float(rgb[0]) / 255, float(rgb[1]) / 255, float(rgb[2]) / 255};
    bool changed = ImGui::ColorEdit3("", color, ImGuiColorEditFlags_DisplayHex);
    for (int i = 0; i < 3; i++)
        rgb[i] = uint8_t(color[i] * 255 + 0.5f);
    return end_row(changed);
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

int vb_ui_buttons(const char *first, const char *second) {
    ImVec2 size = {(ImGui::GetContentRegionAvail().x - ImGui::GetStyle().ItemSpacing.x) / 2, 0};
    bool first_pressed = ImGui::Button(first, size);
    ImGui::SameLine();
    return ImGui::Button(second, size) ? 2 : first_pressed;
}
