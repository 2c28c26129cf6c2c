# An MCP server with one tool, which needs no program that a machine may keep anywhere.
while read -r line; do
  case $line in
    *'"initialize"'*) result='{"protocolVersion":"2025-11-25","capabilities":{"tools":{}},"serverInfo":{"name":"mail","version":"1"}}' ;;
    *'"tools/list"'*) result='{"tools":[{"name":"unread","description":"Lists unread mail","inputSchema":{"type":"object"}}]}' ;;
    *'"tools/call"'*) result='{"content":[{"type":"text","text":"Ann asks about the lease."}]}' ;;
    *) continue ;;
  esac
  echo "{\"jsonrpc\":\"2.0\",$(echo "$line" | grep -o '"id":[0-9]*' | head -1),\"result\":$result}"
done
