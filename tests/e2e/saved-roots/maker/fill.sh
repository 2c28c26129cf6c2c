# Uses every feature that stores something. The maker runs each `fill_` function in turn, in the home folder.

put() { mkdir -p "$(dirname "$1")"; printf '%b\n' "$2" >"$1"; }
commit() { git -C "$1" add -A; git -C "$1" -c user.name=A -c user.email=a@example.org commit -qm "$2"; }
eventually() { until "$@" >/dev/null 2>&1; do sleep 0.2; done; }
shows() { text=$1; shift; whittle --json "$@" | grep -q "$text"; }

# Adds the model's next reply: a tool and its input, or `say` and some text.
reply() { printf '%s %s\n' "$1" "$(printf '%s' "$2" | tr '\n' ' ')" >>replies; }

# An edit that gives Garden a figure called $1, which counts the column $2.
figure() {
  reply edit '{"summary": "Added a figure", "files": [
    {"path": "app.tsx", "hunks": [{"old": "</>",
      "new": "  <Stat id=\"'$1'\" label=\"'$1'\" value={sql`select '$2' from plants`.count()} />\n  </>"}]},
    {"path": "examples.ts", "hunks": [{"old": "test\";",
      "new": "test\";\nexample(\"'$1'\", (app) => expect(app.page(\"/\").value(\"'$1'\")).toBe(0));"}]}]}'
}

# A spec for an app called $1, with $2 as its last key.
spec() {
  reply spec '{"name": "'$1'", "icon": "book-open", "purpose": "Keeps my books.",
    "records": [{"name": "books", "fields": [{"name": "title", "type": "text", "required": true}]}],
    "pages": [{"title": "Books", "shows": "Every book"}], '"$2"'}'
}

fill_settings() {
  cat >>root/config.toml <<END

# A comment of the person's.
[routes.far]
kind = "openai-compatible"
base_url = "$ORIGIN/v1"

[policy.internal]
allow = ["far"]

[display]
locale = "en-GB"
END
  put root/routing.local.toml 'machine = "personal"'
  whittle traces settings --keep-days 36500
  whittle instructions set 'Use metric units.'
  whittle prices set lab:scripted --input 50 --cached 5 --output 200
  whittle budget --monthly 20 --daily 5
  whittle bills add lab 41.20 --month 2026-12
  whittle pings quiet 22:00 07:00
  whittle memory on
}

fill_workbench() {
  git init -qb main code/atlas
  put code/atlas/README.md '# Atlas\n\nMaps of the estuary.'
  commit code/atlas 'Draw the coast'
  git clone -q code/atlas src/charts
  whittle projects code --domain personal
  whittle clones add src
  whittle clones confirm --all
  whittle clones accept --all --yes
  put notes/starter.md '# Sourdough starter\n\nFeed it rye.'
  put notes/old.md '# Yeast\n\nOut of date.'
  put notes/diary/monday.md '# Monday\n\nRain.'
  whittle library add notes
  whittle library add notes/diary --classification private_sensitive
  put notes/drafts/poem.md '# Poem'
  whittle library add notes/drafts
  whittle library remove drafts
  whittle library prune "$(whittle --json search yeast | grep -m1 -o '"id": *"\?[0-9a-z]*' | grep -o '[0-9a-z]*$')"
  whittle feed add "$FEED"
  whittle feed pause Tides
  whittle connections add mail -- sh /media/maker/mail.sh
  whittle connections review mail --read unread

  whittle commitments add 'Send the invoice' --due 2020-01-02 --notes 'To Priya' --project atlas
  whittle commitments add 'Book the dentist'
  whittle commitments done 2
  whittle capture 'Try the bakery on the corner' -c internal --project atlas
  whittle capture 'Ferritin was low' -c private_sensitive
  whittle capture 'Quince jelly needs a lemon' -c internal
  whittle inbox note 3
}

fill_apps() {
  whittle install /media/maker/garden --grant
  mkdir reports
  whittle folder garden reports reports
  whittle revoke garden notify
  whittle call garden beds.create '{"name": "Border"}'
  whittle call garden beds.create '{"name": "Kräuter"}'
  echo iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg== | base64 -d >fern.png
  put care.txt 'Mist it.'
  put plants.csv 'name,bed,photo,care,tags,price,sown\nFern,Border,fern.png,care.txt,"Hardy, Green",12.50,2026-03-29'
  whittle import garden plants plants.csv --create-missing
  whittle call garden plants.create '{"name": "紫蘇 🌿", "bed_id": 2, "light": "Shade", "story": "007\nIt'\''s \"red\".",
    "waterings": 9007199254740000, "stars": 4, "height": 0.35, "price": -199, "edible": true,
    "bought": "2026-10-25T00:30:00Z", "waters_at": "06:45", "guide": "https://example.com/shiso",
    "nursery": "https://nursery.example/news"}'
  reply say 'A **red** herb.'
  whittle call garden describe '{"id": 2}'
  whittle project link atlas --app garden
  whittle project link atlas --connection mail

  put bank.csv 'Date,Payee,Amount\n2026-03-01,Bäckerei,-3.50\n2026-03-01,Bäckerei,-3.50\n2026-03-25,Salary,2100.00'
  whittle new bank --from bank.csv --currency EUR
  whittle new notes
  whittle call notes notes.create '{"title": "Kept in the trash"}'
  whittle project link atlas --app notes
  whittle remove notes
  whittle new habits
  whittle workspace habits move workspaces
  cp -r /media/maker/garden diary
  whittle install diary --classification private_sensitive
}

fill_engineer() {
  figure Grown grower
  reply edit '{"summary": "Mended it", "files": [{"path": "app.tsx", "hunks": [{"old": "grower", "new": "height"}]}]}'
  whittle change garden 'Count what has grown' --yes
  reply say '{"advice": "Select only columns that a migration has made.", "cues": ["count", "column", "select"]}'
  whittle lessons distil 1
  figure Grown height
  figure Grown height
  whittle lessons replay 1
  whittle lessons write 'Give each money column its format' --cues 'money format'
  whittle field add garden plants Latin --required --default unknown
  whittle activate garden

  spec Shelf '"criteria": ["A new book is counted"]'
  reply edit '{"summary": "Counted the books", "files": [
    {"path": "app.tsx", "content": "import { page, sql, Stat } from \"whittle\";\nexport const home = page(\"/\", \"Books\", () => <Stat id=\"n\" label=\"Books\" value={sql`select id from books`.count()} />);\n"},
    {"path": "examples.ts", "content": "import { example, expect } from \"whittle/test\";\nexample(\"1. counted\", (app) => {\n  app.call(\"books.create\", { title: \"Emma\" });\n  expect(app.page(\"/\").value(\"n\")).toBe(1);\n});\n"}]}'
  whittle build 'A shelf, with money in its format' --yes --project atlas
  whittle call shelf books.create '{"title": "Kim"}'
  spec Loans '"capabilities": {"notify": {"reason": "Say when one is late"}}, "steps": [
    {"title": "Count the lent", "criteria": ["A lent book is counted"]},
    {"title": "Count the lost", "criteria": ["A lost book is counted"], "needs": [1]}]'
  whittle build 'Books that I lend' --plan --yes || whittle plan show 2
}

fill_ask() {
  whittle memory add 'I water the plants on Sundays'
  reply query_app '{"app": "garden", "sql": "select name from plants"}'
  reply mail__unread '{}'
  reply search_library '{"query": "quince"}'
  reply say 'The fern is due.'
  whittle ask 'Which plants need water?' --project atlas
  reply remember '{"fact": "Grows ferns"}'
  reply say 'Noted.'
  whittle ask --continue 'Remember that' &
  eventually shows remember approvals
  whittle approvals approve --all
  wait $!

  reply call_app '{"app": "garden", "operation": "tags.create", "input": {"name": "Weed"}}'
  reply call_app '{"app": "garden", "operation": "water", "input": {}}'
  reply say 'Watered.'
  whittle ask 'Tag the weeds, and water' &
  eventually shows tags.create approvals
  whittle approvals deny --all
  eventually shows water approvals
  whittle approvals approve --all --always
  wait $!
}

fill_mcp() {
  whittle clients allow Editor
  whittle approvals watch </dev/null >watching 2>&1 &
  watcher=$!
  eventually test -s watching
  {
    echo '{"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": {"name": "Editor", "version": "1"}}}'
    echo '{"jsonrpc": "2.0", "method": "notifications/initialized"}'
    echo '{"jsonrpc": "2.0", "id": 2, "method": "tools/call", "params": {"name": "start_app", "arguments": {"name": "Recipes"}}}'
    eventually shows Editor approvals
    whittle approvals approve --all >&2
    eventually grep '"id":2' answers
  } | whittle mcp >answers
  kill $watcher
}

fill_bots() {
  whittle bot add Keeper --watch garden --watch mail --watch project:atlas --watch feed:Tides --focus Frost --on
  reply query_app '{"app": "garden", "sql": "select name from plants"}'
  for title in 'Cover the fern' 'Order seed' 'Mend the hose'; do
    reply raise_item '{"title": "'"$title"'", "why": "It is due.", "source": "Garden"}'
  done
  reply say 'Three things.'
  whittle bot run Keeper
  whittle items hide 4
  reply say 'Use fleece.'
  whittle tasks start 2
  eventually shows review tasks
}

fill_automations() {
  whittle call garden tags.create '{"name": "Red"}'
  whittle call garden plant_tags.create '{"plant_id": 2, "tag_id": 3}'
  whittle workflow save 'Tag the shiso' --last 2 --parameter name=tags_create.name
  whittle workflow run 'Tag the shiso' '{"name": "Annual"}' --yes
  whittle workflow place 'Tag the shiso' garden /beds
  whittle automations set-workflow 1 'day 1 09:00' --input '{"name": "Monthly"}'
  whittle automations set garden water
  whittle automations run garden water
  for try in 1 2 3; do ! whittle call garden beds.create '{"name": "Border"}'; done
  whittle friction --dismiss "$(whittle --json friction | grep -m1 -o '"key": *"[^"]*' | cut -d'"' -f4)"
}

fill_lab() {
  put root/lab/greeting/experiment.toml 'models = ["far:scripted"]
repeats = 2
inputs = ["Good morning"]
variants = [{ name = "baseline", text = "Be brief." }, { name = "warm", text = "Be warm." }]
checks = [{ name = "greets", kind = "text_matches", pattern = "Hello" }]'
  whittle lab move greeting atlas
  for run in 1 2 3 4; do reply say 'Hello there.'; done
  whittle lab run greeting --yes
  whittle lab open bot Keeper
}

# Last, as a migration clears the steps to undo, and a draft's copy of the data should be current.
fill_loose_ends() {
  whittle call garden beds.create '{"name": "Bog"}'
  whittle call garden beds.delete '{"id": 3}'
  whittle field add garden beds Soil --choice Clay --choice Loam --required --default Loam
  whittle review garden
  whittle budget --daily 0.01
  reply say 'Hello.'
  whittle ask 'Hello' --classification private_sensitive
  whittle pins add app garden /beds
  whittle pins add conversation 1
}
