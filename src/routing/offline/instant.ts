// Prompts that need no thought: they are routed at once, whatever the normalizer.

import { anyOf } from '../../text/cues';
import { isSlashCommand } from '../../text/slash-command';

const MAX_REPLY_CHARS = 80;

const REPLY_PHRASE = anyOf(`
  y yes yeah yea yep yup ya sure ok okay k kk alright all_right right correct exactly agreed approved? confirm(?:ed)? fine
  good great perfect cool nice lgtm absolutely definitely of_course why_not please pls plz thanks thank_you thx ty and then
  now just but (?:that\\s)?(?:sounds|looks)_(?:good|great|fine|right) that'?s_(?:fine|right|it|ok|good) that_works
  works_for_me makes_sense go(?:_ahead|_on|_for_it|_with)? proceed(?:_with)? continue(?:_with)? carry_on keep_going resume next
  (?:let'?s_)?do(?:_it|_that|_this|_so|_them)? let'?s_go(?:_with)? ship_it apply(?:_it|_that|_them)? try_(?:it|that|again) retry again
  both all(?:_of_(?:them|it))? either neither (?:option|number|approach|plan)_(?:\\d|[a-e]|one|two|three) \\d [a-e]
  (?:the_)?(?:first|second|third|last|latter|former|other)(?:_one|_option|_approach)? (?:the|your)_(?:plan|recommendation|suggestion) your_call up_to_you that'?s_(?:all|enough) for_(?:now|today)
  bye see_you(?:_later|_tomorrow)? (?:good|great|nice)_(?:work|job|night) well_done cheers awesome that_(?:did_it|worked|fixed_it|helps)
  n no nope nah not_(?:yet|now) don'?t stop wait cancel abort skip(?:_it|_that)? never_?mind leave_it hold_on
  s[ií] sim vale dale claro adelante sigue contin[uú]a(?:r)? hazlo de_acuerdo por_favor gracias pode(?:_ser|_seguir|_fazer|_continuar)? não
  oui non ouais d'accord vas-y allez-y continuez merci ja nein nee genau bitte danke weiter mach(?:_das|_es|_weiter)?
  sì va_bene procedi vai tak nie evet devam(?:_et)? tamam да нет давай ок хорошо продолжай(?:те)? так
  [是好对嗯行]的? 好吧 可以 继续吧? 繼續 不 不要 はい いいえ うん お願い(?:します)? (?:続け|進め)て(?:ください)? 네 예 응 아니요? 좋아요? (?:계속|진행)(?:해|해줘|해_주세요)? 👍 ✅
`);
const BARE_REPLY = new RegExp(`^(?:${REPLY_PHRASE}(?: |$)){1,6}$`);

/** A slash command, or `!ls` for the agent's shell. Anything put after one would become its arguments. */
export function isAgentCommand(prompt: string): boolean {
  return isSlashCommand(prompt) || /^!(?!!)/.test(prompt.trimStart());
}

/** "yes", "go ahead", "option 2": a reply to the agent that holds no task of its own. */
export function isBareReply(prompt: string): boolean {
  if (prompt.length > MAX_REPLY_CHARS) return false;
  const words = prompt
    .toLowerCase()
    .replaceAll('’', "'")
    .replace(/[\s.,;:!¡#)…。、\uff0c\uff01]+/g, ' ');
  return BARE_REPLY.test(words.trim());
}
