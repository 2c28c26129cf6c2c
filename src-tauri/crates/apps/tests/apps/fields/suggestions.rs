use super::*;

const SCHEMA: &str = "create table payments (id integer primary key, payee text);
  insert into payments (payee) values ('Padaria'), ('Pingo Doce'), ('Pingo Doce'), ('Épicerie'), (''), (null);";

fn code(from: &str) -> String {
    let pay =
        format!(r#"export const pay = write("Pay", {{ payee: z.string().suggest("{from}") }}, (it) => it.payee);"#);
    format!("{pay}\n{}", home(r#"<Form id="pay" run={pay} />"#))
}

#[test]
fn a_text_field_offers_the_values_in_use_and_takes_a_new_one() {
    let world = World::with_app(SCHEMA, &code("payments.payee"));
    let action = form(&world).action;
    let from = field(&action, "payee").suggests.as_ref().unwrap();
    let offered = |search| {
        let choices = world.apps.suggestions(PERSON, &world.id, from, search).unwrap();
        Vec::from_iter(choices.into_iter().map(|choice| choice.label))
    };
    assert_eq!(offered(""), ["Pingo Doce", "Épicerie", "Padaria"]);
    assert_eq!(offered("e"), ["Épicerie", "Pingo Doce"]);
    assert!(offered("%").is_empty());
    assert_eq!(submit(&world, &action, json!({ "payee": "Lidl" })).unwrap().result, "Lidl");
}

#[test]
fn a_misspelt_column_to_suggest_from_fails_the_check() {
    let outcome = World::empty().install(&source(SCHEMA, &code("payments.paye")), false);
    assert_has(format!("{outcome:?}"), "no text column paye");
}
