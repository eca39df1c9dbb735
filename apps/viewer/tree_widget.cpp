// ImGui's own tree nodes need every ancestor in every frame, so these rows are drawn by hand.
#include "ui.h"

#include <imgui.h>
#include <imgui_internal.h>

namespace {

constexpr float FEWEST_ROWS = 5, HEIGHT_SHARE = 0.3f;
constexpr uint32_t DEEPEST_INDENT = 10;

} // namespace

void vb_ui_tree(uint32_t count, uint32_t scroll_to, void (*show)(void *user, uint32_t row), void *user) {
    float pitch = ImGui::GetTextLineHeightWithSpacing();
    float height = ImMax(FEWEST_ROWS * pitch, HEIGHT_SHARE * ImGui::GetWindowHeight());
    ImGui::PushStyleColor(ImGuiCol_ChildBg, IM_COL32(18, 19, 23, 255));
    ImGui::PushStyleColor(ImGuiCol_Header, ImGui::GetStyleColorVec4(ImGuiCol_HeaderActive));
    ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, ImGui::GetStyle().ItemSpacing);
    if (scroll_to != VB_NONE) { // the scroll is bounded by the size of the content, which is not yet known
        ImGui::SetNextWindowContentSize({0, float(count) * pitch});
        ImGui::SetNextWindowScroll({0, ImMax((float(scroll_to) + 1) * pitch - height / 2, 0.f)});
    }
    ImGui::BeginChild("tree", {0, height}, ImGuiChildFlags_AlwaysUseWindowPadding | ImGuiChildFlags_ResizeY,
                      ImGuiWindowFlags_NoNav);
    ImGuiListClipper clipper;
    clipper.Begin(int(count), pitch);
    while (clipper.Step()) {
        for (int row = clipper.DisplayStart; row < clipper.DisplayEnd; row++) {
            ImGui::PushID(row);
            show(user, uint32_t(row));
            ImGui::PopID();
        }
    }
    ImGui::EndChild();
    ImGui::PopStyleVar();
    ImGui::PopStyleColor(2);
}

vb_ui_gesture vb_ui_tree_row(const vb_ui_branch *branch) {
    ImVec2 corner = ImGui::GetCursorScreenPos();
    float em = ImGui::GetFontSize(), right = corner.x + ImGui::GetContentRegionAvail().x;
    float arrow = corner.x + 0.7f * em * float(ImMin(branch->depth, DEEPEST_INDENT)), start = arrow + em;
    ImGui::PushStyleColor(ImGuiCol_HeaderHovered,
                          ImGui::GetStyleColorVec4(branch->chosen ? ImGuiCol_Header : ImGuiCol_HeaderHovered));
    bool pressed = ImGui::Selectable("", branch->chosen, ImGuiSelectableFlags_AllowDoubleClick);
    ImGui::PopStyleColor();

    ImDrawList *list = ImGui::GetWindowDrawList();
    ImU32 faint = ImGui::GetColorU32(ImGuiCol_TextDisabled);
    if (branch->folds)
        ImGui::RenderArrow(list, {arrow, corner.y + 0.15f * em}, faint,
                           branch->unfolded ? ImGuiDir_Down : ImGuiDir_Right, 0.7f);
    if (branch->count) {
        char count[16];
        ImFormatString(count, sizeof count, "%u", branch->count);
        right -= ImGui::CalcTextSize(count).x;
        list->AddText({right, corner.y}, faint, count);
    }
    ImVec4 clip = {start, corner.y, right - em / 2, corner.y + ImGui::GetTextLineHeight()};
    list->AddText(ImGui::GetFont(), em, {start, corner.y}, ImGui::GetColorU32(ImGuiCol_Text, branch->faint ? 0.35f : 1),
                  branch->text, nullptr, 0, &clip);

    if (!pressed)
        return VB_UI_UNTOUCHED;
    if (branch->folds && ImGui::GetIO().MouseClickedPos[0].x < start)
        return VB_UI_FOLDED;
    return ImGui::IsMouseDoubleClicked(0) ? VB_UI_DOUBLE_CLICKED : VB_UI_CLICKED;
}
