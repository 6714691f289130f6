//! Draws the sidebar: the main sliders, the palette, and the tabs beneath them.

mod flow;
mod main_sliders;
mod planet;
mod tabs;
mod terrain;

use egui::{Align, Frame, Margin, Ui};
use noisefield_engine::{
    base::geometry::Size,
    scene::{Mode, Scene, keys},
    values::media::Font,
    values::param::Key,
    work::jobs::Jobs,
};

use super::{
    actions::{action::Action, layer_edit::Selected},
    canvas::live_view::LiveView,
    document::{Document, layer_edits::Selection},
    layers::LayersPanel,
    widgets::{
        form::{self, Form},
        segments, touch, wave_button,
    },
    window::focus,
};
pub use tabs::Tab;

/// The least height at which the main sliders stay fixed above the tabs. A shorter sidebar scrolls as a whole.
const MIN_HEIGHT_TO_FIX_SLIDERS: f32 = 460.0;
/// The height that has to be in sight beneath the tabs. With less, choosing a tab scrolls them to the top.
const MIN_TAB_ROOM: f32 = 240.0;
const MARGIN: Margin = Margin { left: wave_button::MARGIN, right: 14, top: 6, bottom: 4 };

/// The parts of the studio's state that the sidebar and the layers' panel display.
#[derive(Clone, Copy)]
pub struct PanelInput<'a> {
    pub scene: &'a Scene,
    pub selection: Selection,
    pub jobs: &'a Jobs,
    /// The fonts that the user has opened from files.
    pub opened_fonts: &'a [Font],
    /// The scene's lineage. The panels start at the top again when it changes.
    pub lineage: u32,
    /// The size of the area that is available to the picture, in pixels.
    pub available_size: Size,
    /// The sea level of the last frame, if it had a sea.
    pub sea_level: Option<f64>,
}

impl<'a> PanelInput<'a> {
    /// Gathers the input for `scene`, which is the document's scene at its playhead.
    pub fn new(scene: &'a Scene, document: &'a Document, live: &LiveView, jobs: &'a Jobs) -> Self {
        Self {
            scene,
            selection: document.selection(),
            jobs,
            opened_fonts: document.opened_fonts(),
            lineage: document.lineage(),
            available_size: live.available_size,
            sea_level: live.info().and_then(|info| info.sea_level),
        }
    }
}

/// The state of the sidebar.
#[derive(Default)]
pub struct Sidebar {
    /// The tab of the scene's own controls that was chosen last.
    tab: Tab,
    /// Whether the Layers tab is chosen. It covers `tab` for as long as it is offered.
    is_on_layers: bool,
    /// Whether a tab has just been chosen, and may have to be scrolled into view.
    has_new_tab: bool,
    /// The key whose tab is to be opened in the next frame.
    sought_key: Option<Key>,
    /// A key that was sought and that no tab has, because it has no effect. It is shown above the tab's own controls.
    unused_key: Option<Key>,
    /// The lineage and the mode of the scene that was shown last.
    last_subject: Option<(u32, Mode)>,
}

impl Sidebar {
    /// Opens the tab that has the control for `key`.
    pub fn seek(&mut self, key: Key) {
        self.sought_key = Some(key);
    }

    /// Chooses the Layers tab, or goes back to the tab that it covers.
    pub fn choose_layers(&mut self, is_on_layers: bool) {
        self.is_on_layers = is_on_layers;
        self.has_new_tab = is_on_layers;
        self.unused_key = None;
    }

    pub fn is_on_layers(&self) -> bool {
        self.is_on_layers
    }

    /// Shows only the main sliders, as a presentation does.
    pub fn show_main_sliders(ui: &mut Ui, input: PanelInput) -> Vec<Action> {
        touch::scroll_area().show(ui, |ui| padded_form(ui, input.scene, |form| main_sliders::show(form, input))).inner
    }

    pub fn show(&mut self, ui: &mut Ui, input: PanelInput, layers: &mut LayersPanel) -> Vec<Action> {
        // Without their own panel, the layers are a tab in a narrow window, and while one is selected.
        let offers_layers =
            !layers.is_shown(ui.ctx()) && (!LayersPanel::fits(ui.ctx()) || input.selection.item != Selected::Nothing);
        self.is_on_layers &= offers_layers;
        let subject = Some((input.lineage, input.scene.mode));
        if self.last_subject != subject {
            self.last_subject = subject;
            self.unused_key = None;
        }
        if let Some(key) = self.sought_key.take() {
            self.open_tab_of(ui, key, input, layers);
        }
        let is_fixed = ui.available_height() >= MIN_HEIGHT_TO_FIX_SLIDERS;
        self.has_new_tab &= !is_fixed;
        let mut actions = if is_fixed { self.head(ui, input, offers_layers) } else { Vec::new() };
        let content = (input.lineage, is_fixed.then_some((self.tab, self.is_on_layers)));
        touch::scroll_area().id_salt(content).auto_shrink(false).show(ui, |ui| {
            if !is_fixed {
                actions = self.head(ui, input, offers_layers);
            }
            actions.extend(padded_form(ui, input.scene, |form| {
                self.show_unused_key(form);
                if self.is_on_layers {
                    layers.show_as_tab(form, input);
                } else {
                    self.tab.controls(form, input);
                }
                // An edit may have put the key to use, and then the tab has its control too.
                self.unused_key.take_if(|key| form.count_controls(key) > 1);
            }));
            focus::scroll_to_focused(ui);
        });
        actions
    }

    /// Shows the main sliders, the palette and the row of tabs.
    fn head(&mut self, ui: &mut Ui, input: PanelInput, offers_layers: bool) -> Vec<Action> {
        let tabs = Tab::all_for(input.scene.mode);
        if !tabs.contains(&self.tab) {
            self.tab = Tab::default();
        }
        let mut names: Vec<_> = tabs.iter().map(|tab| tab.name()).collect();
        names.extend(offers_layers.then_some("Layers"));
        let current = if self.is_on_layers { Some(tabs.len()) } else { tabs.iter().position(|&tab| tab == self.tab) };
        let actions = padded_form(ui, input.scene, |form| head_controls(form, input));
        let margin = Margin { left: 12, right: 12, top: 0, bottom: 0 };
        let row = Frame::new().inner_margin(margin).show(ui, |ui| {
            ui.spacing_mut().interact_size.y = 28.0;
            segments(ui, &names, current)
        });
        if let Some(chosen) = row.inner {
            self.choose_layers(chosen == tabs.len());
            self.tab = tabs.get(chosen).copied().unwrap_or(self.tab);
            self.has_new_tab = true;
        } else if std::mem::take(&mut self.has_new_tab)
            && ui.clip_rect().bottom() - row.response.rect.bottom() < MIN_TAB_ROOM
        {
            ui.scroll_to_rect(row.response.rect, Some(Align::TOP));
        }
        actions
    }

    /// Opens the tab whose form has a control for `key`. If none has, the key is shown by itself.
    fn open_tab_of(&mut self, ui: &mut Ui, key: Key, input: PanelInput, layers: &mut LayersPanel) {
        let scene = input.scene;
        let mut tabs = Tab::all_for(scene.mode).iter().copied();
        self.unused_key = None;
        if Form::would_show(ui, scene, &key, |form| head_controls(form, input)) {
            return;
        }
        if let Some(tab) = tabs.find(|tab| Form::would_show(ui, scene, &key, |form| tab.controls(form, input))) {
            self.tab = tab;
            self.is_on_layers = false;
        } else if Form::would_show(ui, scene, &key, |form| layers.show_properties(form, input)) {
            self.is_on_layers = !layers.is_shown(ui.ctx());
        } else {
            self.is_on_layers &= scene.item_label(&key).is_some();
            self.unused_key = Some(key);
        }
    }

    fn show_unused_key(&self, form: &mut Form) {
        let Some(key) = self.unused_key.as_ref().and_then(|key| Key::find(form.scene, key)) else { return };
        form.ui.weak(format!("{} has no effect with the scene's other settings.", form.scene.label_of(&key)));
        form.control_if(form::has_control(form.scene.param(&key).0.rule), &key);
        form.ui.separator();
    }
}

/// Returns the key of the palette that lies beneath the main sliders. A strong backdrop colors a flow more than its ink.
fn leading_palette(scene: &Scene) -> &'static Key {
    let has_strong_backdrop = scene.mode == Mode::Flow && scene.flow.backdrop >= 0.5 && !scene.export.transparent;
    if has_strong_backdrop { keys::color::PALETTE } else { scene.main_palette() }
}

fn head_controls(form: &mut Form, input: PanelInput) {
    main_sliders::show(form, input);
    form.control_labeled(leading_palette(form.scene), "Palette");
}

/// Shows a form with the margins that its waves need.
pub fn padded_form(ui: &mut Ui, scene: &Scene, add_contents: impl FnOnce(&mut Form)) -> Vec<Action> {
    Frame::new().inner_margin(MARGIN).show(ui, |ui| Form::with_waves(ui, scene, add_contents)).inner
}
