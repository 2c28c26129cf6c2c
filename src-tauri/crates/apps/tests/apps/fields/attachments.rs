use std::{fs, path::Path};

use image::{ImageEncoder, Rgb, RgbImage, codecs::jpeg::JpegEncoder};
use jiff::SignedDuration;
use whittle_apps::{Installed, Target, fields::PictureSize, history::Restored, ownership::restore_root};
use whittle_gate::{Place, Stage};
use whittle_store::Root;

use super::*;

const HERE: Place = Place::CommandLine;
const SCHEMA: &str = "create table things (id integer primary key, photo image text, manual file text)";

/// Red on the left and blue on the right, as the camera stored it.
fn jpeg(width: u32, height: u32, orientation: u8) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = JpegEncoder::new(&mut bytes);
    let exif = [&b"II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0"[..], &[orientation, 0, 0, 0, 0, 0, 0, 0]].concat();
    encoder.set_exif_metadata(exif).unwrap();
    let colour = |x, _| Rgb(if x < width / 2 { [255, 0, 0] } else { [0, 0, 255] });
    encoder.encode_image(&RgbImage::from_fn(width, height, colour)).unwrap();
    bytes
}

fn attach(world: &World, name: &str, bytes: &[u8]) -> String {
    world.apps.attach(PERSON, &world.id, name, bytes).unwrap()
}

fn picture(world: &World, value: &str, size: PictureSize) -> Result<RgbImage> {
    Ok(image::load_from_memory(&world.apps.picture(PERSON, &world.id, value, size)?).unwrap().into_rgb8())
}

fn with_a_thing() -> World {
    let world = World::with_app(SCHEMA, "");
    let (photo, manual) = (attach(&world, "a.jpg", &jpeg(40, 20, 1)), attach(&world, "a.txt", b"Read me"));
    world.call("things.create", json!({ "photo": photo, "manual": manual })).unwrap();
    world
}

#[track_caller]
fn assert_whole<'a>(world: &World, app: impl Into<Target<'a>>) {
    let app = app.into();
    let row = world.apps.sql(PERSON, app, "select photo, manual from things").unwrap().rows.remove(0);
    let read = |at: usize| world.apps.attachment(PERSON, app, row[at].as_str().unwrap()).unwrap();
    assert_eq!([read(0), read(1)], [("a.jpg".into(), jpeg(40, 20, 1)), ("a.txt".into(), b"Read me".into())]);
    world.apps.picture(PERSON, app, row[0].as_str().unwrap(), PictureSize::Card).unwrap();
}

fn prune_after_a_week(world: &World) {
    world.clock.advance(SignedDuration::from_hours(8 * 24));
    world.apps.prune(HERE, None, true).unwrap();
}

#[test]
fn a_thumbnail_is_upright_small_and_made_once() {
    let world = World::with_app(SCHEMA, "");
    let value = attach(&world, "turned.jpg", &jpeg(800, 400, 6));
    let card = picture(&world, &value, PictureSize::Card).unwrap();
    assert_eq!(card.dimensions(), (280, 560));
    assert!(card[(140, 20)][0] > 200 && card[(140, 540)][2] > 200);
    assert_eq!(picture(&world, &value, PictureSize::Large).unwrap().dimensions(), (400, 800));
    assert_eq!(picture(&world, &value, PictureSize::Small).unwrap().dimensions(), (64, 128));

    for kept in fs::read_dir(world.app_folder().join("thumbnails")).unwrap() {
        fs::write(kept.unwrap().path(), jpeg(2, 2, 1)).unwrap();
    }
    assert_eq!(picture(&world, &value, PictureSize::Card).unwrap().dimensions(), (2, 2));
}

#[test]
fn only_an_attached_picture_of_a_known_kind_and_size_is_drawn() {
    let world = World::with_app(SCHEMA, "");
    let refusal = |name, bytes: &[u8]| picture(&world, &attach(&world, name, bytes), PictureSize::Small).unwrap_err();
    assert_has(refusal("logo.svg", b"<svg xmlns='http://www.w3.org/2000/svg'/>"), "Use a JPEG, PNG, WebP or GIF");
    let mut huge = jpeg(16, 16, 1);
    let frame = huge.windows(2).position(|marker| marker == b"\xFF\xC0").unwrap();
    huge[frame + 5..frame + 9].copy_from_slice(&[0x30, 0, 0x30, 0]);
    assert_has(refusal("huge.jpg", &huge), "over 64 megapixels");
    let remote = "https://example.invalid/a.png";
    assert_has(world.call("things.create", json!({ "photo": remote })).unwrap_err(), "must be an attached picture");
    assert_eq!(picture(&world, remote, PictureSize::Small).unwrap_err().code, Code::NotFound);
}

#[test]
fn a_dropped_file_is_kept_up_to_25_mb() {
    let world = World::with_app(SCHEMA, "");
    let path = world.folder.path().join("scan.pdf");
    let attach = |bytes| {
        fs::File::create(&path).unwrap().set_len(bytes).unwrap();
        world.apps.attach_file(PERSON, &world.id, &path)
    };
    assert!(attach(25 << 20).unwrap().ends_with("/scan.pdf"));
    assert_has(attach((25 << 20) + 1).unwrap_err(), "scan.pdf is too large");
}

#[test]
fn samples_have_stand_ins() {
    let world = World::empty();
    let sample = "insert into things values (1, 'sample/a.jpg', 'sample/a.pdf');";
    world.make_live(&with(source(SCHEMA, &home(r#"<Table id="all" table="things" />"#)), "sample.sql", sample));
    let drawn = |value| picture(&world, value, PictureSize::Small).unwrap();
    assert_ne!(drawn("sample/a.jpg"), drawn("sample/b.jpg"));
    assert_eq!(world.apps.attachment(PERSON, &world.id, "sample/a.pdf").unwrap().0, "a.pdf");
}

#[test]
fn attachments_go_with_a_preview_and_its_activation() {
    let world = with_a_thing();
    let draft = with(source(SCHEMA, ""), "migrations/002_name.sql", "alter table things add name text;");
    world.apps.save_draft(PERSON, &world.id, &draft, "Edit").unwrap();
    world.apps.review(Place::Window, &world.id, false).unwrap();
    let preview = Target { app: &world.id, stage: Stage::Preview };
    assert_whole(&world, preview);

    let trial = world.apps.attach(PERSON, preview, "trial.jpg", &jpeg(8, 8, 1)).unwrap();
    world.apps.picture(PERSON, preview, &trial, PictureSize::Small).unwrap();
    assert_eq!(picture(&world, &trial, PictureSize::Small).unwrap_err().code, Code::NotFound);
    world.make_live(&draft);
    assert_whole(&world, &world.id);
}

#[test]
fn attachments_outlast_a_delete_that_can_be_undone() {
    let world = with_a_thing();
    world.call("things.delete", json!({ "id": 1 })).unwrap();
    prune_after_a_week(&world);
    world.apps.undo(PERSON, &world.id).unwrap();
    assert_whole(&world, &world.id);
}

#[test]
fn pruned_attachments_take_their_thumbnails_and_come_back_with_a_snapshot() {
    let world = with_a_thing();
    assert_whole(&world, &world.id);
    let photo = world.select("select photo from things")[0][0].as_str().unwrap().to_owned();
    world.clock.advance(SignedDuration::from_hours(24));
    world.apps.take_daily_snapshots();
    let snapshot = world.apps.snapshots(&world.id).unwrap().remove(0).name;
    world.call("things.delete", json!({ "id": 1 })).unwrap();
    // A migration ends what can be undone.
    world.make_live(&with(source(SCHEMA, ""), "migrations/002_name.sql", "alter table things add name text;"));
    prune_after_a_week(&world);
    assert_eq!(picture(&world, &photo, PictureSize::Card).unwrap_err().code, Code::NotFound);
    assert!(!world.app_folder().join("thumbnails").exists());

    let loss = world.apps.restore_preview(HERE, &world.id, &snapshot).unwrap().impact.loss;
    assert!(matches!(world.apps.restore(HERE, &world.id, &snapshot, loss.as_deref()).unwrap(), Restored::Live { .. }));
    assert_whole(&world, &world.id);
}

#[test]
fn attachments_go_with_an_archive_to_another_machine() {
    let (world, other) = (with_a_thing(), World::empty());
    let archive = world.folder.path().join("test.whittle");
    world.apps.export_app(HERE, &world.id, &archive, true).unwrap();
    let Installed::Live { app } = other.apps.import_app(HERE, &archive, None, None).unwrap() else { panic!() };
    assert_whole(&other, &app.id);
}

#[test]
fn attachments_go_with_a_backup_to_another_machine() {
    let (world, folder) = (with_a_thing(), tempfile::tempdir().unwrap());
    world.apps.set_backup_folder(HERE, Some(&world.folder.path().join("drive"))).unwrap();
    let backup = world.apps.back_up_now(HERE).unwrap();
    let root = Root::locate(Some(folder.path().join("root"))).unwrap();
    restore_root(&root, Path::new(&backup.path), &world.clock).unwrap();
    let other = World { folder, ..World::empty() }.restart();
    assert_whole(&other, &other.id);
}
