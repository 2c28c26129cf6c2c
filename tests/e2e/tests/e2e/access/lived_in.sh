# The part of a lived-in root that needs no model.

for name in allotment-planner-and-seed-catalogue src/tide-tables; do
  git init -qb main "code/$name"
  put "code/$name/README.md" '# Sowing\n\nSow **early**.'
  (cd "code/$name" && save 'Plan the beds for the coming spring')
done
put code/allotment-planner-and-seed-catalogue/README.md '# Sowing\n\nSow late.'
put notes/starter.md '# Sourdough starter\n\nFeed it rye.\n\n## Baking\n\nBake at 240 degrees, as [they say](https://example.com).'
put .claude/skills/notes/SKILL.md '---\nname: notes\ndescription: Writes release notes.\n---\n\nBe **brief**.'

put plants.csv 'Name,Room,Every days,Bought\nMonstera,Study,10,03/04/2026\nBasil,Kitchen,2,05/06/2026\nYucca,Attic,often,'
put .cursor/mcp.json '{"mcpServers": {"files": {"command": "npx", "args": ["server-filesystem"]}}}'

whittle projects code
whittle clones add code/src
whittle library add notes
whittle new expenses
whittle pack expenses expenses.whittle
whittle call plants plants.create '{"name": "Fern", "room": "Study"}'
whittle call plants water '{"id": 1}'
whittle workflow save 'Add a plant and water it' --last 2
whittle automations set-workflow 1 'daily 08:00'
whittle commitments add 'Send the invoice for the kitchen shelves to Priya by 2 Jan 2020'
whittle commitments add 'Book the dentist tomorrow'
whittle capture 'Try the bakery on the corner, and ask whether they sell their rye flour' --classification internal
whittle capture 'Ferritin was low' --classification private_sensitive
whittle memory on
whittle memory add 'I water the plants on Sundays'
whittle lessons write 'Give each money column its format' --cues 'money format'
whittle prices set lab:scripted --input 500 --cached 50 --output 2000
whittle budget --monthly 20
whittle bills add lab 41.20 --month 2026-12
whittle pins add app plants /
mkdir backups
whittle backup folder backups
