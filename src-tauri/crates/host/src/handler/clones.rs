//! The code library, and ingesting it.

use whittle_api::commands::*;
use whittle_clones::{CloneFolder, CloneOutcome, CodeClone, Loss};
use whittle_library::CategoryCounts;
use whittle_store::Result;

use super::Session;
use crate::Dialog;

impl CloneCommands for Session<'_> {
    fn clones(&self, _: ListClones) -> Result<Vec<CodeClone>> {
        self.host.clones.list()
    }

    fn clones_scan(&self, _: ScanClones) -> Result<()> {
        self.host.clones.scan()
    }

    fn clone_read(&self, ReadClone { clone }: ReadClone) -> Result<CodeClone> {
        self.host.clones.read_one(clone)
    }

    fn clone_folders(&self, _: ListCloneFolders) -> Result<Vec<CloneFolder>> {
        self.host.clones.folders()
    }

    fn clone_folder_add(&self, AddCloneFolder { path }: AddCloneFolder) -> Result<Option<CloneFolder>> {
        let dialog = Dialog::Folder { title: "Choose a folder of clones" };
        self.at_path(path, dialog, |path| self.host.clones.add_folder(&path))
    }

    fn clone_folder_remove(&self, RemoveCloneFolder { folder }: RemoveCloneFolder) -> Result<()> {
        self.host.clones.remove_folder(folder)
    }

    fn clones_confirm(&self, ConfirmClones { clones, kind }: ConfirmClones) -> Result<()> {
        self.host.clones.confirm(&clones, kind)
    }

    fn clone_choose(&self, ChooseForClone { clone, categories, classification }: ChooseForClone) -> Result<()> {
        self.host.clones.choose(clone, categories.as_deref(), classification)
    }

    fn clone_count(&self, CountClone { clone, categories }: CountClone) -> Result<CategoryCounts> {
        self.host.clones.count(clone, &categories)
    }

    fn clones_accept(&self, AcceptClones { clones, wait }: AcceptClones) -> Result<()> {
        let corpora = self.host.clones.accept(&clones)?;
        if wait && !corpora.is_empty() {
            self.host.library.wait(&corpora);
        }
        Ok(())
    }

    fn clones_withdraw(&self, WithdrawClones { clones }: WithdrawClones) -> Result<()> {
        self.host.clones.withdraw(&clones)
    }

    fn clones_check(&self, CheckClones { clones }: CheckClones) -> Result<Vec<CloneOutcome>> {
        self.host.clones.check(&clones)
    }

    fn clones_update(&self, UpdateClones { clones }: UpdateClones) -> Result<Vec<CloneOutcome>> {
        self.host.clones.update(&clones)
    }

    fn clones_stop(&self, _: StopClones) -> Result<()> {
        self.host.clones.stop();
        Ok(())
    }

    fn clone_loss(&self, GetCloneLoss { clone }: GetCloneLoss) -> Result<Loss> {
        self.host.clones.loss(clone)
    }

    fn clone_reset(&self, ResetClone { clone, seen }: ResetClone) -> Result<Loss> {
        self.host.clones.reset(clone, &seen)
    }

    fn clone_ignore(&self, IgnoreClone { clone }: IgnoreClone) -> Result<()> {
        self.host.clones.ignore(clone)
    }
}
