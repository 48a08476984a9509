# The builtins that replace or add to gojq's. They are rewritten as any program is, so ".[]" and
# object literals here keep their order. gojq::NAME is gojq's own NAME, and a name with an underscore
# is a helper. Each definition starts at the left margin, and may use any other that does not use it.

# Assignment. $draft holds the result so far; see draft.go.
def _assign($draft; paths; $operator; $operand): _draft_assign($draft; [path(paths)]; $operator; $operand);
def _update($draft; paths; f):
  [path(paths)] as $paths | _draft_open($draft)
  | ($paths[] as $path | label $done
    | (_draft_get($draft; $path) | f | _draft_set($draft; $path) | break $done), _draft_drop($draft; $path)
    | empty), _draft_close($draft);
def _final(f): gojq::last(f);
def del(f): delpaths([path(f)]);
def pick(f): . as $whole | reduce path(f) as $path (null; setpath($path; $whole | getpath($path)));

# Iteration.
def map(f): [.[] | f];
def map_values(f): .[] |= f;
def with_entries(f): to_entries | map(f) | from_entries;
def add(f): [f] | add;
def any: any(.[]; .);
def any(f): any(.[]; f);
def all: all(.[]; .);
def all(f): all(.[]; f);
def last(f): reduce f as $item (null; $item);
def in(object): . as $key | object | has($key);
def INDEX(key): INDEX(.[]; key);
def INDEX(rows; key): reduce rows as $row ({}; .[$row | key | tostring] = $row);
def recurse: ., (select(_is_container) | .[] | recurse);
def recurse_down: recurse;
def paths: path(..) | select(length > 0);
def paths(f): . as $whole | paths | select(. as $path | $whole | getpath($path) | f);
def leaf_paths: paths(scalars);
def scalars_or_empty: select((_is_container | not) or length == 0);
def walk(f):
  def visit:
    if type == "object" then
      . as $object | reduce keys_unsorted[] as $key ({}; .[$key] = ($object[$key] | visit))
    elif type == "array" then map(visit)
    else . end | f;
  visit;

# Streams of events.
def tostream:
  def events($path):
    if _is_container and length > 0 then
      keys_unsorted as $keys | ($keys[] as $key | .[$key] | events($path + [$key])), [$path + $keys[-1:]]
    else [$path, .] end;
  events([]);
def fromstream(events):
  foreach events as $event ([null, false];
    (if .[1] then null else .[0] end) as $partial
    | if ($event | length) == 2 then [($partial | setpath($event[0]; $event[1])), $event[0] == []]
      else [$partial, ($event[0] | length) == 1] end;
    select(.[1])[0]);

# Sorting. gojq does the work, after jq's checks.
def sort: _expect("array"; "cannot be sorted, as it is not an array") | gojq::sort;
def _sortable(f): map([f]) as $keys | _expect_arrays($keys) | $keys;
def sort_by(f): gojq::_sort_by(_sortable(f));
def group_by(f): gojq::_group_by(_sortable(f));
def unique_by(f): gojq::_unique_by(_sortable(f));
def unique: if type == "array" then gojq::unique else unique_by(.) end;
def min_by(f): gojq::_min_by(map([f]));
def max_by(f): gojq::_max_by(map([f]));
def reverse: if type == "array" then gojq::reverse else [.[length - 1 - range(length)]] end;

# Strings.
def _strings($other; $message): if type == "string" and ($other | type) == "string" then . else error($message) end;
def startswith($s): _strings($s; "startswith() requires string inputs") | gojq::startswith($s);
def endswith($s): _strings($s; "endswith() requires string inputs") | gojq::endswith($s);
def split($s): _strings($s; "split input and separator must be strings") | gojq::split($s);
def explode: _strings(.; "explode input must be a string") | gojq::explode;
def ascii_downcase: _strings(.; "explode input must be a string") | gojq::ascii_downcase;
def ascii_upcase: _strings(.; "explode input must be a string") | gojq::ascii_upcase;
def ltrimstr($s): . as $input | try gojq::ltrimstr($s) catch $input;
def rtrimstr($s): . as $input | try gojq::rtrimstr($s) catch $input;
def contains($part): _expect_alike($part) | gojq::contains($part);
def inside(whole): . as $part | whole | contains($part);
def tostring: format("text");
def tojson: format("json");

# Regular expressions.
def test($re): _pattern($re) as [$source, $flags] | test($source; $flags);
def match($re): _pattern($re) as [$source, $flags] | match($source; $flags);
def match($re; $flags): _matches($re; $flags)[];
def capture($re): _pattern($re) as [$source, $flags] | capture($source; $flags);
def capture($re; $flags): _cut($re; $flags)[1][];
def scan($re): scan($re; null);
def scan($re; $flags): match($re; "g" + $flags) | if .captures == [] then .string else .captures | map(.string) end;
def split($re; $flags): _cut($re; "g" + $flags)[0];
def splits($re): splits($re; null);
def splits($re; $flags): split($re; $flags)[];
def sub($re; f): _pattern($re) as [$source, $flags] | sub($source; f; $flags);
def sub($re; f; $flags): _cut($re; $flags) as [$gaps, $captures] | $captures | map([f]) | _weave($gaps)[];
def gsub($re; f): sub($re; f; "g");
def gsub($re; f; $flags): sub($re; f; "g" + $flags);

# Dates.
def strptime($format):
  _strings($format; "strptime/1 requires string inputs and arguments") as $date
  | try gojq::strptime($format) catch error("date \"\($date)\" does not match format \"\($format)\"");
def fromdateiso8601: . as $date | try gojq::fromdateiso8601 catch ($date | strptime("%Y-%m-%dT%H:%M:%SZ") | mktime);
def fromdate: fromdateiso8601;
def localtime: . + (_format_local("%z") | (.[:3] | tonumber) * 3600 + (.[:1] + .[3:] | tonumber) * 60) | gmtime;
def strflocaltime($format): if type == "number" then _format_local($format) else strftime($format) end;

# The rest.
def length: _measurable | gojq::length;
def gamma: lgamma;
def lgamma_r: [lgamma, if . < 0 and floor % 2 != 0 then -1 else 1 end];
def log10: gojq::log10 as $log | if pow(10; $log | round) == . then $log | round else $log end;
def pow10: pow(10; .);
def env: $ENV;
def debug(f): (f | debug | empty), .;
def builtins:
  gojq::builtins + ["debug/0", "input_filename/0", "input_line_number/0", "keys_unsorted/0", "leaf_paths/0",
    "lgamma_r/0", "pow10/0", "recurse_down/0", "scalars_or_empty/0", "stderr/0"];
