"""A correct line for each word that can begin one."""

_EXAMPLES = """\
scenario "Night Raid"
section "Setting up"
source "raid.md"
skip "BACKGROUND": "Story only."
use "common.rules"
term "Scatter die": "A die with arrows."
cite "LOOT" 2..4
quote "some words"
players red, blue
field 48 by 48
type Cover = open | partial
const deadline = 6
param teams: 2..4
assume enough: teams >= 2
def halved(n: 0..10) = floor(n / 2)
table footing on d6:
setup chests:
board ring:
route truck from start to goal via drivable
state turn: 1..7 = 1
rule drive:
action advance by red:
event cut_down(f: Fighter):
procedure drop_loot(f: Fighter):
outcome dawn:
always in_time: turn <= 7
never too_late: turn > 7
possible last_turn: turn == 7
example even_odds: chance(d6 > 3) == 1/2
odds alarm: 2d6 > 10
reading within:
ruling edge_counts:
when turn > deadline
given lost <= size
require distance(first, second) >= 5
let roll = 2d6
if turn == 1:
elif turn == 2:
else:
for f in Fighter:
do drop_loot(f)
pass
return roll + 1
at end
win red
draw
end
choose chest: point by red
map:
legend "v" as vent
link a, b, c
mark c as vent
generate 20..24 tiles with 0..3 loops
read within as inclusive
accept stall red
amend dawn:
drop dawn
add @2 "A model that is removed drops its sack."
reword @2 "Each model may carry one sack."
strike @2
host:
option night:
word few(n: 0..9):
areas camp, ford
piles deck
pieces 4 Sack in camp
piece cart of red
zone home(p: Player): steps(it, gate[p]) <= 2
holds up to 1 Sack
covers front, rear
base 1
shape 4 by 2
faces
blocks sight
hex
sight blocked by wall
reaction parry by blue during combat:
spend m.actions
move sack to camp
remove foe
reveal token.number
deploy Troop of red to camp by red
while stock > 0:
play:
each player from red:
phase movement
step victory_check"""

FORMS = {line.split()[0].rstrip(":"): line for line in _EXAMPLES.splitlines()}
