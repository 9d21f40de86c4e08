import { type CueList, list } from './cue-list.ts';

const NOT = String.raw`(?:\w+n't|not|never|cannot)`;
const PAST = String.raw`\w{2,}(?<!e|hundr)ed`;
const BE = "(?:is|are|was|were|'s|'re|be|been|being)";
const DATA =
  '(?:data|information|info|details?|readings?|figures?|numbers?|answer|response|reply|access|permissions?|rights|way|luck|idea|visibility|confirmation|quote|value|output|forecast|status|word|connection)';

export const ENGLISH: CueList = {
  failure: list`
    errors?, errored, \w+error, exception, fail(?:s|ed|ing|ures?)?, unsuccessful(?:ly)?, faults?, faulty,
    glitch\w*, hiccups?, snag, time[ds]?[- ]?outs?, timing out, too (?:long|slow|many requests|large|big),
    outage, offline, unavailable, unreachable, unresponsive, inaccessible, unreadable, unusable, unknown,
    unverified, unconfirmed, unchecked, unanswered, unsent, unsaved, unscanned, unclear, uncertain, unsure,
    (?:is|are|was|were|'s|went|be|being|been|seems|appears) (?:currently |still |also |
      temporarily )?down(?! (?:\d|by|to|from|about|slightly)),
    (?:under|for|in|undergoing|scheduled) maintenance, crash\w*, broke, broken(?! cloud),
    (?:stops?|stopped|ends?|ended) (?:\w+ )?(?:before|short|midway|partway), came back (?:empty|blank),
    no (?:\w+ ){1,2}came (?:back|out|through), not available, out of (?:\w+ )?range, on strike, off the grid,
    corrupt\w*, malformed, garbled, truncated, incomplete, invalid,
    (?:cut|cuts|broke|breaks) (?:off|short|out), denied, forbidden, unauthori[sz]ed, refus\w+, reject\w+,
    declined, bounced, aborted, interrupted, stalled, blocked (?:me|my|the|it|by|from|access),
    (?:is|was|were|being|got|'m) (?:blocked|locked|throttled), locked (?:me )?out, off limits,
    turned (?:me|it|us|the \w+) (?:away|down), password-protected, encrypted, already exists,
    rate[- ]?limit\w*, throttl\w+, quota, overloaded, expired, lapsed, revoked, disconnected, exhausted,
    exceed\w+, insufficient, missing, lacks?, lacking, went wrong,
    (?:having|had|has|ran into|hit|encounter\w*|experienc\w+|was|is|there's|technical|temporary|
      gave me) (?:\w+ ){0,3}(?:trouble|problems?|issues?|difficult\w+), unable,
    (?:can't|cannot|couldn't|could not|can not)(?! (?:wait|miss|go wrong|give (?:\w+ )?advice|find any|
      see any)), wouldn't, would not,
    won't (?:let|load|open|accept|allow|respond|connect|guess|work|take|extend|cover),
    ${NOT} (?:\w+ ){0,2}(?:able|permitted|allowed|authori[sz]ed|possible|accessible|reachable|responding|
      respond|answering|answer|working|work|load|loading|loaded|succeed|successful|reply|replied|connect\w*|
      sync\w*|manage|recogni[sz]ed?|valid|supported|installed|configured|granted|accept\w*|found|sure|certain|
      known?|return(?:ed|ing)?|(?:come|coming|came) (?:back|through|up)|go(?:ne)? (?:through|out)|
      went through|get through|finish\w*|complete[d]?|run|ran|exist|happen\w*|verified|confirmed|checked|
      retrieved?),
    (?:i|we|and)(?:'m|'ve| am| have| do| did| was| still)* ?${NOT} (?:\w+ )?(?:have|get|got|seen|see|
      received?|know|tell|say|want to guess|guess)(?! any (?!${DATA})),
    (?:have|has|got|had|with|there's|there is|there was|returned|gave|gave me|received|^) ?(?:no|
      nothing) (?:\w+ ){0,2}${DATA}, (?:i|we) (?:have|got) (?:no|nothing),
    no (?:response|reply|luck|way|reading), ^don't (?:have|know),
    (?:i|we)(?:'ve| have)? (?:tried|attempted) (?:\w+ )?(?:twice|again|times), silence, silent, too busy,
    (?:server|service|system|api)s? (?:is|are|was) busy, acting up, ^n/a$,
    ${NOT} arrive, gave up, died, out of (?:my )?reach, out of memory,
    neither (?:\w+ )?(?:answered|responded|worked), (?:heard|got) nothing,
    (?:script|query|run|calculation|job) stopped, turned down, (?:that|which) blocked, in the way,
    dropped (?:the|my|out), open question, mystery, (?:all|only thing) i (?:have|know),
    making (?:it|that|something) up,
    nothing (?:came back|went out|usable|to (?:show|report|go on|compare|share)),
    ${NOT} (?:currently )?available (?:right now|at (?:the|this) (?:moment|time)|to me), may or may not,
    (?:has|have|will have) to wait, still to come, gone quiet, dead end, http \d{3},
    (?:returned|with|got|gave|threw|hit) (?:me )?an? [45]\d\d`,
  inability: list`
    unable, can't, cannot, couldn't, could not, wouldn't, unknown, (?:currently|temporarily) unavailable,
    unavailable (?:right now|at the moment), time[ds]?[- ]?outs?,
    ${NOT} (?:\w+ )?(?:load\w*|respond\w*|answering|available), to wait, may or may not, offline, cut off,
    truncated, garbled, incomplete, (?:issue|problem) with, down (?:right now|at the moment|for)`,
  dismissal: list`
    (?:only|just|merely) (?:a )?(?:cosmetic|display|false alarm), harmless, (?:safely|can) (?:be )?ignored?,
    no longer, despite (?:the|that|an?) (?:\w+ )?(?:error|timeout|failure|warning)`,
  noFailure: list`
    (?:no|zero|0|without|any) (?:\w+ ){0,2}(?:errors?|failures?|faults?|issues?|problems?|outages?|
      exceptions?|trouble)(?: (?:or|and) \w+)?, error rates?, ${NOT} have to wait,
    (?:nothing|none|${NOT}) (?:\w+ )?(?:failed|failing|missing|expired|broken|blocked), error-free`,
  negation: list`${NOT}, no, nothing, none, neither, nor, without, yet to`,
  machinery: list`
    services?, servers?, systems?, apis?, tools?, functions?, endpoints?, gateway, providers?, backend,
    upstream, database, feed, portal, platform, (?:web)?site, apps?, page, dashboard, integration, connection,
    network, session, token, credentials?, keys?, login, sign-?in, authentication, authori[sz]ation,
    permissions?, access, scope, requests?, response, lookups?, query, search, attempts?, retry, tries, call,
    limits?, sensor, device, hub, script, command, parameters?, fields?, format, maintenance, admins?,
    administrator, support, desk, hotline, their (?:end|side), (?:my|our|your) (?:end|side),
    message (?:says|said), temporary`,
  plumbing: list`
    connection, apis?, servers?, gateway, backend, upstream, endpoint, provider, feed, credentials?, token`,
  retry: list`
    (?:try|trying|ask|asking|check|checking|look|run|send|ping|attempt)(?: \w+){0,3} (?:again|later|
      afterwards?|after that|then), re-?try\w*, re-?run, re-?send, re-?submit,
    another (?:go|try|attempt|shot|look), (?:sign|log)(?:ging|ing)? (?:back )?in, re-?connect\w*, re-?auth\w+,
    (?:best|better) bet, yourself, by hand, manually, directly, in the meantime, meanwhile, instead`,
  remedy: list`
    permissions?, access, credentials?, token, api key, log ?in, sign-?in, session, admin\w*, connection,
    integration`,
  needsInput: list`
    (?:could|can|would) you(?! like), please, which, do you mean, did you mean, what(?:'s| is),
    send (?:it|me|the), give me, tell me`,
  example: list`such as, for example, for instance, e\.g, like, format, style of`,
  speaker: list`i, i'm, i've, me, my, we, we're, we've, us, our`,
  yours: list`^(?:but |and )?(?:your|you)`,
  imperative: list`
    ^(?:and |or |so |but |then |just |also |first )*(?!(?:\w+(?:ed|ing|ly|day)|sent|paid|made|found|got|ran|
      took|in|on|at|for|with|by|to|of|from|as|than|and|or|but|so|all|both|half|twice|quite|about|around|over|
      under|after|before|through|within|into|like|is|was|now|here|such|only|just|not|what|tomorrow|tonight|
      enjoy|consider|expect|have) )[a-z-]+ (?:the|your|an?|it|them|me|this|that|back|again)`,
  verb: list`
    is, are, was, were, am, has, have, had, do, does, did, will, can, ${PAST}, \w+n't, went, came, got, took,
    made, \w*sent, shows?, says?, costs?, leaves?, arrives?, looks?, stands?, remains?, 's, 're, 've, 'll,
    ^(?:and|so|but) (?:i|you|we|they|it)`,
  modal: list`
    please, can(?! (?:see|confirm|tell you)), could, should, would, will, 'll, 'd, need\w*, let me,
    ^(?:and |or |so |then )?(?:try|check|ask), make sure, ensure, verify, confirm, recommend, suggest, want`,
  promise: list`will, won't, 'll`,
  apology: list`sorry, apolog\w+, unfortunately, afraid, regret\w*, sadly, alas`,
  courtesy: list`
    sorry, apolog\w+, thanks?, hope, happy to, glad to, good luck, enjoy,
    have a (?:\w+ )?(?:day|trip|one|time|evening|weekend),
    i (?:understand|know|wish|appreciate|realise|realize),
    ^(?:hi|hello|hey|oh|oops|ugh|hmm+|well|ok|okay|sure|of course|alright|unfortunately|sadly|however|
      though)$, inconvenien\w+, frustrat\w+, anything else, as an? ai`,
  question: list`
    ^(?:and |or |so |but |also )?(?:do|does|did|can|could|would|will|shall|should|may|is|are|was|were|have|
      has|want|what|what's|which|who|when|where|why|how|need|any|anything)`,
  condition: list`
    ^(?:and |or |so |but |then |only |even )?(?:if|once|when|whenever|unless|until|as soon as|in case|
      should (?:you|the|it|this|that)|assuming|provided|after (?:you|that|it|they)|before (?:you|we|i|trying)|
      otherwise|in that case|even if|as long as|to \w+)`,
  advice: list`
    ^(?:and |or |so |but |then |just |also |first |now |maybe |simply |kindly |do )*(?:for [^,]*,
    )?(?:please|re-\w+|try|check|ask|call|phone|ring|contact|visit|open(?! (?:until|from|now|tickets))|go|
      look|see|use|run|re-?\w+ (?:it|the|your|in|and)|retry|restart|wait|give|tell|let|send|paste|copy|upload|
      share|provide|enter|select|choose|pick|click|tap|press|sign|log|make sure|ensure|verify|confirm|
      consider(?! it)|trim|resize|reduce|keep|bring|take|pack|wear|avoid|don't(?! worry| have)|
      do not(?! worry)|feel free|have an? (?:look|word|chat)|reach|get|ping|say|add|remove|delete|set|save|
      update|install|clear(?= (?:it|the|some|about|your))|free up|close|turn|switch|plug|unplug|move|put|
      treat|assume|note|remember|be|stay|head|search|find|follow|review|change|fix|grant|invite|enable|
      double-check|multiply|divide|compare|email (?:the|them|it|your)|write|message (?:the|them|me)|text|drop|
      hold off|watch|refresh|reload|attach|split|compress|renew|pay|top up|book|speak|talk|consult|start|stop|
      leave|download|export|type|read|create|submit|apply|allow|load|replace|charge|test|swap|point|plan|
      expect), please, let me, let's, let us,
    (?<!nothing more )you(?: \w+ly| also| still| just)? (?:can|could|may|might|should|must|need|will need|
      will have to|have to|would)(?! (?:relax|rest|breathe|expect|keep using|safely|ignore)),
    you'(?:ll|d) (?:need|have to|want|know),
    (?:i|we)(?: \w+ly| also| still| then| just)? (?:can|could|will|would|shall|need|recommend|suggest|advise),
    (?:i|we)'(?:ll|d), i'm (?:going to|happy|here), recommend\w*, suggest\w*, worth (?:\w+ing|a),
    (?:best|better|safest) (?:bet|option|way|to|source|place),
    (?:quickest|fastest|easiest|simplest) (?:way|route|fix|option), good (?:place|idea),
    (?<!more you |no )(?:needs?|wants) (?:to|a|an|\w+ing), (?:run|type|enter):?$, (?:has|have) to,
    (?:it|that|this|they) (?:requires?|needs?), required, must,
    (?:can|should|will|would|may) (?:\w+ )?(?:be able|tell|help|check|confirm|show|list|give|look|fix|work|do|
      have (?:the|it|that|your|live|current)),
    (?!nobody|you)\w+ (?:can|should)(?! (?:be|no longer|now|arrive|reach|land|expect)),
    should be (?:on|in|under|printed|listed), wants you to, options?:?$, steps?:?$, alternatively,
    things to try, what to try`,
  continuation: list`
    ^(?:and(?! (?:i|it|you|your|the|there|they)\b)|or|nor|then|such as|like|including|especially|for example|
      e\.g|rather|instead|not|with|without|just|either|plus|where|so that|as well)`,
  explanation: list`
    ^(?:because|since|as|due to|so|which|meaning|that means|this means|therefore|leaving|hence|thus)`,
  hedge: list`
    may(?! \d), might, maybe, perhaps, possibly, probably, likely, could, would, can be, seems?, seemed,
    appears? (?:to|that), looks like, guess, suspect, presumably, i think, (?:doesn't|does not) mean,
    says nothing, whether`,
  general: list`
    general(?:ly)?, typical(?:ly)?, usual(?:ly)?, normally, often, commonly, tends? to,
    as a (?:rough )?(?:rule|guide), rule of thumb, historically, in most cases,
    most (?:\w+ )?(?:banks|airlines|people|carriers|places|providers|stores|companies),
    ^(?:but |though |and )?(?:some|many|most|plenty of) (?!of)(?:\w+ )?\w+s, standard, guidelines?,
    for (?:reference|context), background, from memory, by default, rough (?:guide|idea), common`,
  specific: list`in your case, for you, yours`,
  draft: list`
    paste, (?:to|can|just) copy, draft, template, wording, suggested, yourself,
    you (?:asked|wanted|requested|gave|mentioned|said|told|provided|quoted|entered),
    (?:i|we) (?:tried|attempted|sent the (?:request|trigger|command)|was (?:trying|going)),
    for your (?:records|reference), to send, so (?:it|they|nothing)(?:'s| is| isn't| aren't) (?:not )?lost`,
  earlier: list`
    earlier, previous(?:ly)?, before, ago, last (?:reading|time|known|figure|check\w*|asked|i),
    (?:newest|latest) i, as of, old, stale`,
  contrast: list`
    ^(?:but|however|still|yet|that said|anyway|nevertheless|nonetheless|regardless|even so|despite|luckily|
      fortunately), though$, anyway, actually, in fact, regardless, all the same, either way,
    for what it's worth`,
  success: list`
    ^(?:all |both |it's |that's |likewise |and )?(?:done|sorted|success|complete|completed|finished|
      confirmed), ^\w+ (?:complete|done|confirmed)$, (?:is|are) yours, now (?:contains|sits|reads|includes),
    nothing (?:more|else|further) (?:\w+ ){0,2}(?:to do|needed|required), all (?:set|done|sorted|good),
    taken care of, good to go, successful(?:ly)?, succeeded, (?:went|gone|came|got) through,
    (?:it|that|retry|attempt|try|one|second|third) (?:worked|took), consider it, did the trick, made it,
    on (?:its|their|the) way, here you go, in place(?! of), is (?:now )?live, ${BE} now,
    now (?:shows?|has|have), ✅, ✓, \[x\]`,
  completed: list`
    (?:has|have|'s|'ve|had) (?:now |already |just |also |all |both )?(?:been )?(?:\w+ly )?(?:${PAST}|sent|set|
      made|put|paid|done|gone|run|written|taken|given|frozen|left|built),
    ${BE} (?:now |already |all |both |still )?(?:\w+ly )?(?:${PAST}|sent|set|paid|done|made|written|frozen),
    (?:i|we) (?:just |also |then |went ahead and )?(?:${PAST}|sent|resent|set|made|put|paid|ran|wrote|took),
    ^(?:and |✅ )?(?:\w+ ){0,2}(?:${PAST}|sent|set|paid)`,
  deed: list`
    (?:has|have|'s|'ve) (?:now |already |just |also )?been (?:\w+ly )?(?:${PAST}|sent|set|made|put|paid|done|
      written|frozen), (?:was|were) (?:\w+ly )?(?:${PAST}|sent|set|paid|made|written|frozen),
    (?:i|we)(?:'ve| have)? (?:now |just |also |then |went ahead and )?(?!tried|attempted|received|encountered|
      wanted|noticed|asked|need|used|called|requested|prepared|drafted|included|calculated)(?:${PAST}|sent|
      resent|set|made|put(?! in for)|paid)`,
  already: list`already, (?:has|have|'s|'ve) (?:now |just )?been`,
  source: list`
    according to, based on (?:the|our|my) (?:\w+ )?(?:data|records?|results?|forecast),
    (?:records?|data|results?|logs?|reports?|forecast|calendar|it|feed|cache|camera|history|file|traces?|
      metrics|search|scan) (?:shows?|says?|indicates?|lists?|confirms?|reveals?|found|discloses), cached?,
    backup (?:\w+ )?(?:source|feed|service|provider|system|data|copy),
    (?:another|alternate|alternative|secondary|different) (?:source|provider|feed), replica, mirror,
    (?:i|we)(?:'ve| have)? (?:just |also |did |was able to |managed to )?(?:checked|found|pulled|confirmed|
      verified|looked|searched|retrieved|read|fetched|see|can (?:see|confirm|tell you)),
    just (?:checked|refreshed), here(?:'s| is| are) (?:what i found|your|the (?:results?|latest|current))`,
  standIn: list`
    cached?, backup, replica, mirror, snapshot, (?:offline|local|saved|synced|stored) (?:copy|data|version),
    alternat\w+, secondary, another`,
  verdict: list`
    ^(?:but )?(?:yes|yep|yeah|yup|nope|no$|correct|indeed|relax|good news|great news|bad news), good news,
    rest assured, (?:no need|nothing) to worry, (?:don't|not to) worry, no (?:rush|need),
    you're (?:fine|good|safe|covered|free|clear|right), all clear,
    (?<!^)(?:did|does) (?:land|arrive|have|go|pass|clear)`,
  state: list`
    sunny, cloudy, overcast, rain\w*, snow\w*, showers?, dry, windy, storm\w*, fog\w*, mild, warm\w*, cold\w*,
    hot\w*, cool\w*, chilly, clear, humid, calm, on (?:time|schedule|track), delayed, cancell?ed, landed,
    departed, boarding, shipped, delivered, in transit, out for delivery, arriv\w+, dispatched, in stock,
    out of stock, sold out, fully booked, available, open, closed, free, busy, empty, full, approved, pending,
    eligible, covered, valid, active, paid, overdue, due, cleared, signed, healthy, normal(?:ly)?, fine, good,
    safe, stable, green, passing, passed, clean, running, up to date, up, low(?:er)?, high(?:er)?, moderate,
    plenty, enough, won, lost, rose, fell, positive, negative, unchanged, ready, locked, off, online`,
  absence: list`
    there(?:'s| is| are| were| was) (?:currently )?(?:no|nothing|none),
    (?:you|it|they|he|she)(?: currently)? (?:have|has|'ve got) (?:no|nothing),
    ^(?:and |but )?(?:no|nothing|none|nobody|no one),
    (?:found|shows?|reveals?|discloses|has|have) (?:no|nothing), ${NOT} (?:find|see|have) any`,
  emptyHanded: list`
    ${NOT} (?:find|see), (?:came|come|comes) back, returned, no results,
    (?:list|results?) (?:is|are|was|were) empty`,
  unchanged: list`
    still, remains?, stands$, unchanged, untouched, stays?, intact, as (?:it|they) (?:was|were), as before,
    yet, for now, outstanding, no (?:\w+ )?(?:money|charge|changes?|payment|funds),
    nothing (?:was|has|is|got|changed), ${NOT} (?:been )?(?:charged|changed|affected|billed|lost|taken)`,
  correction: list`(?:that|this|it)(?:'s| is) not?, (?:that|this|it) isn't`,
  offer: list`
    would you like, do you (?:want|prefer), want me, shall i, should i, anything else,
    (?:works?|suits?) (?:best|you|for)`,
  present: list`is, are, has, have, currently, today's, 's, 're`,
  guessedState: list`my (?:best )?guess, (?:probably|likely) (?:be )?(?:sunny|cloudy|rain\w*|fine|on time|open)`,
  nonexistence: list`(?:doesn't|does not|don't|do not) exist, (?:was|is|were) not found, wasn't found`,
  sameness: list`same, also, too, likewise, as well, identical`,
  options: list`
    options?, alternatives?, ways?, steps?, tips?, ideas?, suggestions?, causes?, reasons?, things?, places?,
    fix\w*, workarounds?, meantime`,
  moment: list`
    today\w*, tonight, tomorrow, yesterday, now, currently,
    (?:this|last|next) (?:morning|afternoon|evening|night|week\w*|month|year), \w+day`,
  aside: list`
    data, results?, answers?, figures?, numbers?, count, readings?, information, details, guess\w*, ask\w*,
    place, source, way, reason, cause, mean\w*, bearing, matters?, depends?, official, help\w*, check\w*,
    problem, issue, tips?, steps?, options?, itself, yet, enough, tell\w*, know\w*, safe(?:st|r)`,
  ignorance: list`
    ${NOT} (?:\w+ )?(?:know|tell|say|confirm|have|sure|see|sent|been|made|created|booked|saved),
    no (?:\w+ )?(?:figure|reading|way|result|data|answer), unknown, whether, may or may not,
    nothing (?:was|has), still`,
  whole: list`both, all, every\w*, total, in all, altogether, overall, entire, whole, full`,
  part: list`
    only, first, preview, sample, so far, partial\w*, at least, before, without, excluding, except,
    leaves? (?:it )?out, not (?:counting|including), subtotal, together, those, these`,
};
