// The words that rules are made of. A word that is missing here makes a rule weaker (offered, or told but not
// enforced) and never stronger. `_` joins the words of a phrase, and apostrophes are left out.

export type Role =
  | 'not'
  | 'never'
  | 'always'
  | 'only'
  // Verbs in the form that a prohibition takes.
  | 'change'
  | 'run'
  | 'use'
  | 'act'
  /** Forbids a change without a negation: "is frozen". */
  | 'closed'
  /** A verb in the form that follows "always", where that differs. */
  | 'order'
  /** A verb that asks for a change, where that differs. */
  | 'request'
  | 'fromNowOn'
  | 'forNow'
  /** "Unless I say so": the ban holds until a prompt lifts it. */
  | 'untilAsked'
  | 'condition'
  | 'except'
  /** Opens a remark that does not narrow the rule. */
  | 'remark'
  /** Shows that a clause describes and does not order. */
  | 'subject'
  | 'or'
  | 'folder'
  | 'filler';

export interface Language {
  words: Partial<Record<Role, string>>;
  /** An order may end in its verb. */
  verbLast?: true;
  /** A word after a path can name a part of it, as in "package.json scripts". */
  partFollows?: true;
}

export const ENGLISH: Language = {
  partFollows: true,
  words: {
    not: `not dont do_not mustnt shouldnt cannot cant avoid stop without refrain_from i_dont_want i_do_not_want
      we_dont_want id_rather_you_didnt`,
    never: 'never ever under_no_circumstances',
    always: 'always',
    only: 'only',
    change: `touch touching change changing modify modifying edit editing alter altering update updating rewrite
      overwrite reformat mess_with write_to add_anything_to make_changes make_any_changes make_edits be_touched
      be_changed be_modified be_edited`,
    run: 'run running rerun re-run execute invoke do',
    use: 'use using call',
    act: 'read delete remove move rename create add',
    closed: `is_frozen are_frozen off_limits off-limits is_read-only are_read-only as_read-only hands_off stay_out_of
      keep_out_of stay_away_from steer_clear_of no_changes no_edits no_more_changes no_touching alone untouched
      unchanged as_is as-is as_it_is`,
    fromNowOn: `from_now_on from_here_on from_this_point_on going_forward moving_forward in_future in_the_future
      for_the_future henceforth for_the_rest_of_the_session for_the_rest_of_this_session for_the_rest_of_this_chat
      for_the_rest_of_this_conversation for_the_rest_of_the_project for_the_whole_session for_this_whole_session
      for_this_session as_a_rule general_rule standing_rule at_all_times every_time_you each_time_you whenever_you
      any_time_you anytime_you after_every_change after_each_change before_every_commit before_each_commit`,
    forNow: `for_now right_now yet for_the_moment today this_time this_once for_this for_this_one for_this_task
      for_this_change for_this_fix in_this_task in_this_change in_this_pr in_this_step in_this_turn while_you
      while_doing`,
    untilAsked: `unless_i until_i before_i unless_asked unless_told unless_explicitly without_asking without_my
      without_me without_permission without_checking_with`,
    condition: 'if when unless until before after while by_hand manually directly against so_that',
    except: 'except other_than apart_from besides outside',
    remark: 'because since as it its they theyre that thats those this these i im ill we were you ok okay thanks',
    or: 'or and nor',
    folder: 'folder folders directory directories dir',
    filler: `the a any our my all anything everything file files code stuff in under inside within to of for is are
      must should may you_must you_should you_may you_are youre you_to allowed_to leave keep treat stay stays remain
      please pls plz kindly also just but so oh btw actually again anymore at_all here yourself on_your_own remember
      make_sure make_sure_you be_sure be_careful try lets whatever_you_do important note in_this_repo in_this_project
      in_this_codebase command script whole entire`,
  },
};

const SPANISH: Language = {
  words: {
    not: 'no',
    never: 'nunca jamás jamas',
    always: 'siempre',
    change: 'toques cambies modifiques edites tocar cambiar modificar editar',
    run: 'ejecutes corras hagas ejecutar hacer',
    use: 'uses utilices usar',
    act: 'añadas agregues borres elimines instales subas escribas pongas crees',
    order: 'usa utiliza responde respóndeme contesta escribe ejecuta pregunta pregúntame haz',
    request: 'cambia modifica edita actualiza añade agrega corrige arregla',
    fromNowOn: 'a_partir_de_ahora de_ahora_en_adelante de_aquí_en_adelante desde_ahora',
    forNow: 'por_ahora de_momento todavía aún esta_vez',
    untilAsked: 'sin_preguntar sin_preguntarme sin_mi',
    condition: 'si cuando sin salvo excepto a_mano',
    or: 'o y ni',
    folder: 'carpeta directorio',
    filler: 'el la los las lo archivo archivos fichero nada en de del por_favor pero',
  },
};

const PORTUGUESE: Language = {
  words: {
    not: 'não nao',
    never: 'nunca jamais',
    always: 'sempre',
    change: 'mexa mexe altere mude modifique edite toque mexer alterar',
    run: 'rode execute faça faca',
    use: 'use utilize',
    act: 'adicione remova apague instale crie responda escreva pergunte',
    request: 'atualize atualiza altera corrija adiciona',
    fromNowOn: 'a_partir_de_agora de_agora_em_diante daqui_pra_frente daqui_para_frente daqui_em_diante',
    forNow: 'por_enquanto por_agora ainda desta_vez',
    untilAsked: 'sem_perguntar sem_me sem_eu',
    condition: 'se quando sem exceto manualmente',
    or: 'ou e nem',
    folder: 'pasta diretório',
    filler: 'o a os as no na nos nas em da do de nada arquivo arquivos ficheiro por_favor mas',
  },
};

const FRENCH: Language = {
  words: {
    not: 'pas rien',
    never: 'jamais',
    always: 'toujours',
    change: 'touche touchez toucher modifie modifiez modifier change changez changer',
    run: 'lance lancez exécute fais faites',
    use: 'utilise utilisez utiliser nutilise nutilisez',
    act: 'najoute najoutez supprime supprimez réponds répondez écris écrivez demande',
    request: 'ajoute corrige mets',
    fromNowOn: 'désormais dorénavant à_partir_de_maintenant à_lavenir',
    forNow: 'pour_linstant pour_le_moment encore cette_fois',
    untilAsked: 'sans_me sans_demander sans_mon',
    condition: 'si quand sans sauf à_la_main',
    or: 'ou et ni',
    folder: 'dossier répertoire',
    filler: 'ne le la les à a au aux de dans fichier fichiers plus surtout stp mais',
  },
};

const ITALIAN: Language = {
  words: {
    not: 'non',
    never: 'mai',
    always: 'sempre',
    change: 'toccare modificare cambiare',
    run: 'eseguire lanciare fare',
    use: 'usare utilizzare',
    act: 'aggiungere cancellare eliminare installare scrivere creare',
    order: 'usa rispondi rispondimi scrivi esegui chiedi chiedimi fai',
    request: 'modifica cambia aggiorna aggiungi correggi',
    fromNowOn: 'dora_in_poi dora_in_avanti da_ora_in_poi da_adesso_in_poi da_ora_in_avanti',
    forNow: 'per_ora per_adesso ancora stavolta',
    untilAsked: 'senza_chiedere senza_chiedermelo senza_il_mio',
    condition: 'se quando senza tranne a_mano',
    or: 'o e né',
    folder: 'cartella',
    filler: 'il lo la i le file niente nulla in nella più per_favore ma',
  },
};

const GERMAN: Language = {
  verbLast: true,
  words: {
    not: 'nicht nichts kein keine keinen',
    never: 'nie niemals',
    always: 'immer stets',
    change: 'ändere änder verändere bearbeite fass fasse ändern verändern bearbeiten anfassen',
    run: 'führe ausführen mach mache',
    use: 'verwende benutze nutze verwenden benutzen nutzen',
    act: 'füge lösche installiere antworte schreibe schreib frag frage hinzufügen löschen antworten schreiben',
    request: 'aktualisiere ergänze korrigiere',
    closed: 'finger_weg ist_tabu',
    fromNowOn: 'ab_jetzt ab_sofort von_nun_an in_zukunft künftig zukünftig',
    forNow: 'vorerst erstmal noch diesmal',
    untilAsked: 'ohne_zu_fragen ohne_mich ohne_meine ohne_rückfrage',
    condition: 'wenn falls ohne außer von_hand manuell',
    subject: 'ich es wir man kann lässt muss',
    or: 'oder und',
    folder: 'ordner verzeichnis',
    filler: 'die der das den dem datei dateien etwas im in an am aus von bitte wieder aber',
  },
};

const DUTCH: Language = {
  verbLast: true,
  words: {
    not: 'niet geen',
    never: 'nooit',
    always: 'altijd',
    change: 'wijzig verander raak pas wijzigen aanpassen aanraken',
    use: 'gebruik gebruiken',
    act: 'voeg verwijder antwoord schrijf',
    fromNowOn: 'vanaf_nu voortaan',
    forNow: 'voorlopig nog',
    condition: 'als zonder behalve handmatig',
    subject: 'ik we kan',
    or: 'of en',
    folder: 'map',
    filler: 'de het bestand aan in maar',
  },
};

const POLISH: Language = {
  words: {
    not: 'nie',
    never: 'nigdy',
    always: 'zawsze',
    change: 'zmieniaj ruszaj edytuj modyfikuj dotykaj',
    run: 'uruchamiaj rób',
    use: 'używaj uzywaj',
    act: 'dodawaj usuwaj instaluj odpowiadaj pisz pytaj',
    request: 'zmień zaktualizuj dodaj popraw',
    fromNowOn: 'od_teraz od_tej_pory',
    forNow: 'na_razie jeszcze tym_razem',
    untilAsked: 'bez_pytania bez_mojej',
    condition: 'jeśli gdy bez oprócz ręcznie',
    or: 'ani i lub',
    folder: 'folderu katalogu folderze katalogu',
    filler: 'pliku plików niczego nic w proszę ale',
  },
};

const RUSSIAN: Language = {
  words: {
    not: 'не',
    never: 'никогда',
    always: 'всегда',
    change: 'трогай трогайте трогать меняй меняйте менять изменяй редактируй правь',
    run: 'запускай выполняй делай',
    use: 'используй используйте',
    act: 'добавляй удаляй устанавливай создавай отвечай отвечайте пиши пишите спрашивай',
    request: 'измени обнови добавь поправь исправь',
    fromNowOn: 'впредь отныне с_этого_момента в_дальнейшем',
    forNow: 'пока сейчас на_этот_раз',
    untilAsked: 'без_спроса без_моего без_моей',
    condition: 'если когда без кроме вручную',
    or: 'или и ни',
    folder: 'папку папке каталог директорию',
    filler: 'файл файлы ничего в больше пожалуйста но а только',
  },
};

const CHINESE: Language = {
  partFollows: true,
  words: {
    not: '不要 别 別 不准 不许 禁止 请勿',
    never: '永远 永遠 绝对 任何时候',
    always: '始终 一律',
    change: '动 動 改 碰 修改 改动 更改 编辑',
    run: '运行 执行 跑',
    use: '用 使用',
    act: '删 删除 添加 引入 安装 提交 写 回答 回复',
    request: '更新',
    fromNowOn: '以后 以後 今后 从现在开始 从现在起 从今以后',
    forNow: '暂时 先 这次 以后再',
    condition: '如果 除非 除了 手动',
    or: '和 或 或者',
    folder: '目录 文件夹',
    filler: '请 都 也 再 去 千万 文件 这个 下 里 下的文件 里的文件 的内容 任何 了',
  },
};

const JAPANESE: Language = {
  verbLast: true,
  partFollows: true,
  words: {
    not: 'ないで ないこと 禁止',
    never: '絶対 決して 二度と',
    always: '常に',
    change: '変更し 変更 編集し 編集 触ら いじら 変え',
    run: '実行し',
    use: '使わ 使用し',
    act: '追加し 削除し',
    order: '使って 書いて 答えて して',
    request: '更新して 変更して 修正して 追加して',
    fromNowOn: '今後 これからは 以降は',
    forNow: '今回は 今は まだ とりあえず',
    condition: '場合 以外',
    or: 'と や',
    folder: 'フォルダ ディレクトリ',
    filler: 'は を に も ね ファイル 配下 ください 下さい',
  },
};

const KOREAN: Language = {
  verbLast: true,
  partFollows: true,
  words: {
    not: '마 마세요 말아줘 말고',
    never: '절대 절대로',
    always: '항상',
    change: '수정하지 건드리지 바꾸지 변경하지',
    run: '실행하지',
    use: '쓰지 사용하지',
    order: '해줘 해주세요 써줘 사용해',
    request: '수정해 추가해',
    fromNowOn: '앞으로는 앞으로 이제부터 지금부터',
    forNow: '일단 아직 이번에는',
    folder: '폴더',
    filler: '은 는 을 를 파일',
  },
};

export const LANGUAGES = [
  ENGLISH,
  SPANISH,
  PORTUGUESE,
  FRENCH,
  ITALIAN,
  GERMAN,
  DUTCH,
  POLISH,
  RUSSIAN,
  CHINESE,
  JAPANESE,
  KOREAN,
];
