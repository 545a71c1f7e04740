// The rules know English. Of other languages they know only how a question starts and how "it is broken" is said.
import { anyOf, wordSet } from '../../text/cues';
import { AREAS, CHATTER, GRAMMAR, isIn, OPEN_VERBS, PARTS, PLAIN_VERBS, wordsIn } from './vocabulary';

/** Frequent words of other Latin-script languages that are not English words too. */
const FOREIGN_WORDS = wordSet(`
  el la los las un una unos del al de que qué por para con sin es está esto este esta eso pero como cómo cuando más y en se lo
  arregla arréglalo añade agrega corrige cambia funciona haz hazlo mejora ayuda
  um uma não nao da dos das na nos com sem isso isto ao em mas conserta arruma adiciona
  le les des du une et est dans pour sur avec sans pas ne ce cette ça qui au aux je il ajoute marche
  der das und ist nicht ein eine einen mit für von zu den dem im auf bitte ich wie funktioniert mach geht mal
  di che non della nel gli è sono questo aggiungi correggi funziona
  het een niet voor naar werkt maak och att inte det på nie się jest na że działa dodaj napraw popraw
  bir ve bu için ile ekle düzelt yang dan ini untuk tidak dengan tolong ke của và không cho
`);
const ENGLISH = [GRAMMAR, CHATTER, OPEN_VERBS, PLAIN_VERBS];
const SHARED_WITH_ENGLISH = wordSet('a no do in me on as so was also i to is of her am');

export function isEnglish(prose: string): boolean {
  const words = wordsIn(
    prose.replace(/\S+/g, (word) => (/^[!-~]*[/_.@][!-~]*\w$/.test(word.slice(0, 200)) ? '' : word)),
  );
  const english = words.filter((word) => !SHARED_WITH_ENGLISH.has(word) && ENGLISH.some((set) => set.has(word))).length;
  const foreign = words.reduce((sum, word) => sum + foreignness(word), 0);
  if (foreign > 0) return english >= foreign && words.length > 2 * foreign;
  return (
    english > 0 || words.length < 6 || words.some((word) => isIn(AREAS, word) || isIn(PARTS, word) || GRAMMAR.has(word))
  );
}

function foreignness(word: string): number {
  const unspaced = word.match(/[\u0e00-\u0e7f\u3040-\u9fff]/g)?.length ?? 0;
  return unspaced > 0 ? Math.ceil(unspaced / 2) : Number(FOREIGN_WORDS.has(word) || /[^a-z\d]/.test(word));
}

const QUESTION_OPENING = new RegExp(
  `^¿?${anyOf(`
    qué que_(?:es|hace|diferencia|signifi\\p{L}+) c[oó]mo cu[aá]l(?:es)? cuándo d[oó]nde por_?qu[eéê] para_qu[eé] explica(?:me)? explícame
    o_que qual quais onde qu'est-ce c'est_quoi quel(?:le)?s? comment pourquoi où à_quoi explique(?:-moi)? was wie warum wieso wo
    welche[rs]? wann wofür erklär(?:e)? cosa cos'è che_(?:cosa|differenza) come perché dove spiega(?:mi)? wat hoe waarom vad hur varför
    co czym jak(?:a|i|ie)? dlaczego apa bagaimana kenapa tại_sao что чем как(?:ой|ая|ие)? почему зачем где в_ч[её]м объясни що чому як ما كيف لماذا
  `)}(?![\\p{L}])`,
  'iu',
);
const QUESTION_WORD =
  /什么|什麼|区别|區別|怎么(?!样)|如何|哪里|哪个|解释|とは|違い|なぜ|どうして|どこ|何|教えて|説明して|차이|뭐|무엇|왜 |어떻게|어디|설명해|nedir|nasıl|neden|là gì|क्या|कैसे|क्यों/u;

export function isForeignQuestion(prose: string): boolean {
  // Full-width punctuation becomes the usual kind.
  const text = prose.trim().normalize('NFKC');
  const endsAsQuestion = /[?؟]$/.test(text);
  const isOneSentence = !/(?<! \??)[.。?!]\s*\S{2}.*[^?]$/u.test(text.slice(-300).replace(/\w\.\w/g, ''));
  if (QUESTION_OPENING.test(text)) return endsAsQuestion || isOneSentence;
  return (
    QUESTION_WORD.test(text) &&
    (endsAsQuestion || (isOneSentence && !/[,、]|して(?:ください)?$(?<!説明して)/.test(text)))
  );
}

const EMPTY_WORDS = wordSet(`
  no funciona sirve anda va arregla arréglalo arreglalo arreglar mejora mejóralo mejorar haz hazlo mejor esto eso el la lo los
  error fallo bug código codigo todo está esta roto mal algo por favor ayuda ayúdame sigue sin funcionar que más rápido ya puedes
  não nao conserta arruma corrige corrija melhora melhore isso isto o a erro tá ta funcionando quebrado aí ai deu ajuda
  ça ca ne marche fonctionne pas plus répare améliore le c cest cassé stp svp aide moi ce toujours problème code
  es das geht funktioniert nicht mach machs besser reparier repariere behebe den fehler bitte kaputt ist mal immer noch mehr hilfe
  non funziona sistema sistemalo correggi migliora questo il aiuto het werkt niet maak beter nie działa napraw popraw to błąd
  çalışmıyor düzelt bunu hatayı perbaiki ini tidak jalan tolong
  не работает почини исправь это баг ошибку сделай лучше всё все ничего сломалось помоги пожалуйста код улучши працює виправ
  schöner schneller deixa faz melhor bonito bonita mejora mieux rends meilleur migliore meglio rendilo
  design diseño interfaz app se vea reparieren verbessern verbessere
`);
const EMPTY_PHRASES =
  /[动動]かない|んだけど|んですが|です|ません|動き|直して|なおして|修正|改善|して|ください|これ|それ|バグ|エラー|いい感じに|おかしい|なんか|変|[をがはよ]|不工作|不能用|不行|坏了|有问题|有|出错|报错|修复|修|改|优化|一下|帮我|这个|那个|代码|问题|它|请|还是|了|吧|bug|안 ?돼요?|안 ?되는데|고쳐|수정해|개선해|주세요|줘|이거|버그|좀|작동|안 ?해요?/gu;

export function isForeignAndVague(prose: string): boolean {
  return wordsIn(prose.replace(EMPTY_PHRASES, ' ')).every((word) => EMPTY_WORDS.has(word));
}
