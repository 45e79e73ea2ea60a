"""The fixed wording of the finished agent's prompts. Its examples are invented, and fit no real documents."""

from groundup.reference import REFUSAL

READING_EXAMPLES = [
    (
        "Library: The fine for a late book is $2.\n\n"
        "Library: Members may borrow books for 17 days, and films for 6 days.\n\n"
        "Question: How long can I keep a novel that I took out?",
        "You may borrow books for 17 days.",
    ),
    (
        "Rangers: Each ranger receives a footwear grant of $105 every spring.\n\n"
        "Question: How much is the housing grant?",
        REFUSAL,
    ),
    (
        "Theater: Coats and bags are stored by a firm called Hookwell, free of charge.\n\n"
        "Question: Who looks after my jacket?",
        "Coats are stored by Hookwell.",
    ),
    (
        "Orchestra: Players are given 9 paid days for touring.\n\n"
        "Question: How many paid practice days do players get?",
        REFUSAL,
    ),
    (
        "Museum: Guides start at 8:30, and tours begin an hour later.\n\n"
        "Museum: The cafe closes at 4.\n\n"
        "Question: When should a guide turn up?",
        "Guides start at 8:30.",
    ),
]

# Asked for a bare yes or no, a small model mostly says yes. It does better when it has quoted the rule first.
YES_NO_EXAMPLES = [
    (
        "Theater: Seats are numbered. Coats, bags and umbrellas are stored free of charge.\n\n"
        "Question: Can I leave my umbrella?",
        "Coats, bags and umbrellas are stored free of charge. So the answer is yes.",
    ),
    (
        "Library: A card costs $11. Unused printing credit is lost in June and does not carry over.\n\n"
        "Question: Does my printing credit carry over?",
        "Unused printing credit does not carry over. So the answer is no.",
    ),
    (
        "Boat club: Members get a locker and 3 guest passes.\n\nQuestion: Does the club offer sailing lessons?",
        REFUSAL,
    ),
    (
        "Studio: All artists (except visitors) may use the kiln.\n\nQuestion: Can visitors use the kiln?",
        "All artists except visitors may use the kiln. So the answer is no.",
    ),
    (
        "Museum: We reserve the right to search any bag.\n\nQuestion: Is the museum allowed to look in my bag?",
        "The museum reserves the right to search any bag. So the answer is yes.",
    ),
]

REFLECTOR_RULE = (
    "An attempt at a task failed. Write a short lesson for the next attempt, which will not see this one. "
    "Say exactly what to do."
)

READING_REFLECTOR_EXAMPLES = [
    (
        "Task: What is the fine for a lost map?\nFailed answer: The fine is $30.\nFlaws:\n- 30 is not in the passages.",
        f"Give only a fine that the passage states for a lost map. If there is none, answer: {REFUSAL}",
    ),
    (
        "Task: When is the regatta?\nFailed answer: The dinner is on May 2.\n"
        'Flaws:\n- A passage seems to answer it with "August 9".',
        "Answer with the date of the regatta, August 9.",
    ),
    (
        "Task: I have used 4 guest passes. How many are left?\nFailed answer: 2.5\n"
        "Flaws:\n- The question asks what is left, which takes a subtraction.",
        "Subtract the question's 4 from the whole number of passes.",
    ),
    (
        "Task: What does a kayak cost for 6 hours?\nFailed answer: $38\n"
        "Flaws:\n- The question's 6 was never used in a calculation.",
        "Calculate with the price of one hour and the question's 6 hours.",
    ),
]

LOOK_UP_RULE = (
    "The question needs one fact from the documents, and then a sum. Write a question that asks for that fact."
)

LOOK_UP_EXAMPLES = [
    ("What does a kayak cost for 6 hours?", "What does a kayak cost per hour?"),
    ("I have spent $45 of my paint allowance. How much is left?", "How much is the paint allowance?"),
    ("How much would I earn for 18 evening tours?", "How much is paid for an evening tour?"),
    ("I have had a book for 5 days. How many more until it is due?", "After how many days is a book due?"),
    ("How many days until the regatta?", "When is the regatta?"),
    ("If a coat costs $80, how much of a discount does a member get?", "What discount does a member get?"),
    ("How many passengers fit in 3 ferries?", "How many passengers fit in a ferry?"),
    ("My singing lesson costs $48. How much must I pay after the grant?", "How much is the grant for singing lessons?"),
    ("I have used 2 of my guest passes this season. How many remain?", "How many guest passes are given each season?"),
    ("I led three tours and all were full. What is my total fee?", "How much is the fee for leading a tour?"),
    ("I have done 5 weeks of the kiln course. How many weeks do I have left?", "How many weeks is the kiln course?"),
    ("How many stamps do I collect after 200 miles?", "At what rate are stamps collected?"),
    # The subject is often in an earlier sentence, and the comparison is no part of the fact.
    (
        "I was called up for lifeboat duty, which lasts 9 nights. How many of those are beyond what the club pays for?",
        "How many nights of lifeboat duty does the club pay for?",
    ),
    (
        "I'm using my brother's garage and giving up my parking space. What does the rebate come to over 5 months?",
        "How much is the rebate for giving up a parking space?",
    ),
    ("I have 4 sailing tests to run on Monday. How many minutes will they take?", "How long is a sailing test?"),
    (
        "I'm a senior guide, and my last museum paid $31,000. How much more would I get here?",
        "What is the pay of a senior guide?",
    ),
    (
        "My card was issued in 2011. In what year does it run out?",
        "How many years after it is issued does a card run out?",
    ),
    (
        "Say a standard locker costs $40 a month. How many dollars of that does the club pay?",
        "What share of a standard locker does the club pay?",
    ),
    (
        "I've been a guide for 7 months and haven't spent any. How many meal tokens have I earned?",
        "How many meal tokens are earned per month?",
    ),
    (
        "My train and room for the choir tour come to $610. How much of that is outside what the tour fund covers?",
        "How much does the tour fund cover?",
    ),
]

WORKING_RULE = (
    "Work out the answer from the passages. First state the fact that you need, then use a tool: "
    "calculate does arithmetic, and days_until counts the days to a date."
)


def _working(passages: str, question: str, thought: str, tool_input: str, tool: str = "calculate") -> tuple[str, str]:
    return f"{passages}\n\nQuestion: {question}", f"THOUGHT: {thought}\nTOOL: {tool}\nINPUT: {tool_input}"


WORKING_EXAMPLES = [
    _working(
        "Boat club: Kayaks are rented at $19 per hour, to groups of up to 4.",
        "What does a kayak cost for 6 hours?",
        "One hour costs $19. The question has 6 hours, so multiply.",
        "19 * 6",
    ),
    _working(
        "Studio: Each artist has a paint allowance of $1,700 for 12 months.",
        "I have spent $450 of my paint allowance. How much is left?",
        "The allowance is $1,700. The question uses up $450, so subtract.",
        "1700 - 450",
    ),
    _working(
        "Rail card: You collect 1 stamp for every 25 miles, and 40 stamps at most.",
        "How many stamps do I collect after 200 miles?",
        "One stamp takes 25 miles. The question has 200 miles, so divide.",
        "200 / 25",
    ),
    _working(
        "Boat club: The dinner is on May 2, and the regatta is on August 9.",
        "How many days until the regatta?",
        "The regatta is on August 9, so count the days.",
        "August 9",
        "days_until",
    ),
    _working(
        "Shop: Members get 15% off clothes and 35% off books.",
        "If a coat costs $80, how much of a discount does a member get?",
        "The discount on clothes is 15%. The question has $80, so take that share.",
        "80 * 15%",
    ),
    _working(
        "Farm: Hens get 2 sacks (42 pounds) of grain a week, which is 6 pounds per day.",
        "How many pounds of grain do the hens get in 3 days?",
        "One day is 6 pounds. The question has 3 days, so multiply.",
        "6 * 3",
    ),
    _working(
        "Choir: The town pays up to $30 toward each lesson.",
        "My lesson costs $48. How much must I pay myself?",
        "The town pays $30. The question has a cost of $48, so subtract.",
        "48 - 30",
    ),
    _working(
        "Harbour: A mooring permit runs out 8 years after it is issued.",
        "My permit was issued in 2011. In what year does it run out?",
        "It lasts 8 years. The question starts in 2011, so add.",
        "2011 + 8",
    ),
    _working(
        "Lifeboat: The club pays for up to 4 nights of duty.",
        "My duty lasts 9 nights. How many of those are beyond what the club pays for?",
        "The club pays for 4 nights. The question has 9 nights, so subtract the smaller from the larger.",
        "9 - 4",
    ),
    _working(
        "Library: A card must be renewed after 36 months.",
        "I have had my card for 11 months. How many more months until I renew it?",
        "It takes 36 months. The question has 11 months gone, so subtract.",
        "36 - 11",
    ),
]
