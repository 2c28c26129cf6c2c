use super::*;

const SCHEMA: &str = "create table sales (id integer primary key, day date, amount money)";

/// What a form with these props shows once its operation has returned this.
fn shown(returns: &str, props: &str) -> Result<String> {
    let page = home(&format!(r#"<Form id="ask" run={{ask}} {props} />"#));
    let world = World::with_app(SCHEMA, &format!("export const ask = read(\"Ask\", {{}}, () => ({returns}));\n{page}"));
    let form = form(&world);
    let result = submit(&world, &form.action, json!({}))?.result;
    Ok(world.apps.returned(&world.id, "ask", &result, &form.result.unwrap())?.to_string())
}

#[test]
fn a_value_a_record_and_rows_are_shown_in_their_formats() {
    assert_eq!(shown("1250", r#"result="money""#).unwrap(), "€12.50\n");
    assert_eq!(shown("[]", "").unwrap(), "Nothing found.\n");
    let record = "{ id: 3, due: '2027-03-15', rate: 0.2, late: true }";
    assert_eq!(
        shown(record, r#"result={{ rate: { format: "percent", label: "VAT" } }}"#).unwrap(),
        "Due: 15 Mar 2027\nVAT: 20%\nLate: Yes\n"
    );
    let rows = "[{ who: 'Ada', owes: 100 }, { who: 'Bo', owes: null }]";
    assert_eq!(shown(rows, r#"result="money""#).unwrap(), "Who | Owes\nAda | €1.00\nBo | \n");
    assert_has(shown(rows, r#"result={{ owed: "money" }}"#).unwrap_err(), "`result` names owed");
}

#[test]
fn only_the_first_200_rows_are_shown() {
    assert_eq!(shown("Array.from({ length: 300 }, (_, n) => ({ n }))", "").unwrap().lines().count(), 201);
}

#[test]
fn a_write_shows_its_result_only_when_asked() {
    let result = |props: &str| {
        let world = World::with_app(SCHEMA, &home(&format!(r#"<Form id="add" table="sales" {props} />"#)));
        let form = form(&world);
        let row = submit(&world, &form.action, json!({ "amount": "5" })).unwrap().result;
        form.result.map(|format| world.apps.returned(&world.id, "sales.create", &row, &format).unwrap().to_string())
    };
    assert_eq!((result(""), result("result")), (None, Some("Day: \nAmount: €5.00\n".into())));
}
