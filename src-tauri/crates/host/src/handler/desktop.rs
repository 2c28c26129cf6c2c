//! Living on the desktop: windows, the shortcut and starting at login.

use whittle_api::{Destination, commands::*};
use whittle_store::{Change, Result};

use super::Session;

impl DesktopCommands for Session<'_> {
    fn desktop(&self, _: GetDesktop) -> Result<DesktopSettings> {
        let (desktop, shortcut) = (self.host.desktop()?, self.host.preferences().shortcut);
        Ok(DesktopSettings {
            starts_at_login: desktop.starts_at_login()?,
            // Keys that were taken at the start may be free by now.
            shortcut_problem: desktop.set_shortcut(shortcut.as_deref()).err().map(|error| error.message),
            shortcut,
            has_tray: desktop.has_tray(),
            has_notifications: desktop.has_notifications(),
            log: whittle_api::log::path(&self.host.store.root).display().to_string(),
        })
    }

    fn login_set(&self, LoginSet { on }: LoginSet) -> Result<()> {
        self.host.desktop()?.set_start_at_login(on)?;
        self.host.store.changes.announce(Change::Desktop);
        Ok(())
    }

    fn shortcut_set(&self, ShortcutSet { keys }: ShortcutSet) -> Result<()> {
        self.host.desktop()?.set_shortcut(keys.as_deref())?;
        self.host.prefer(|preferences| preferences.shortcut = keys)
    }

    fn app_used(&self, AppUsed { app }: AppUsed) -> Result<()> {
        self.host.note_use(self.host.apps.get(&app)?.id)
    }

    fn app_window(&self, AppWindow { app, address }: AppWindow) -> Result<()> {
        let address = address.unwrap_or_else(|| format!("#/apps/{app}/"));
        self.host.desktop()?.open_alone(&self.host.apps.get(&app)?, &address)
    }

    fn main_window(&self, MainWindow { address }: MainWindow) -> Result<()> {
        self.host.desktop()?.lead_to(Destination::Address { address })
    }

    fn palette(&self, _: OpenPalette) -> Result<()> {
        self.host.desktop()?.lead_to(Destination::Palette)
    }

    fn menu(&self, ShowMenu { x, y }: ShowMenu) -> Result<()> {
        self.host.desktop()?.show_menu(x, y)
    }
}
