// The words that rules are made of, each after its role. A word that is missing here makes a rule weaker (offered, or
// told but not enforced) and never stronger. `_` joins the words of a phrase, and apostrophes are left out.

export type Role =
  | ('not' | 'never' | 'always' | 'only' | 'fromNowOn' | 'forNow')
  // Verbs in the form that a prohibition takes; then, where they differ, as they follow "always" and as they ask.
  | ('change' | 'read' | 'run' | 'verb' | 'order' | 'request')
  // A ban without a negation: "is frozen", or "leave" and "alone" together.
  | ('closed' | 'keep' | 'same')
  // What may follow a ban's object. A remark does not narrow it.
  | ('untilAsked' | 'byHand' | 'condition' | 'except' | 'remark')
  | ('or' | 'folder' | 'filler');

/** In these, an order may end in its verb. */
export const VERB_LAST = ['German', 'Dutch', 'Japanese', 'Korean'];

export const LANGUAGES: Record<string, string> = {
  English: `not: dont do_not mustnt must_not shouldnt should_not may_not you_cannot you_cant not_to lets_not avoid stop
      without refrain_from not_allowed_to dont_want_you_to i_dont_want_you_to i_do_not_want_you_to
    never: never ever under_no_circumstances dont_you_dare  always: always  only: only
    change: touch touching change changing modify modifying edit editing alter update updating rewrite overwrite
      mess_with write_to make_changes make_any_changes be_touched be_changed be_modified be_edited
    run: run running rerun re-run execute do use using call  verb: delete remove move rename create add
    read: read reading open look_at access be_read
    closed: is_frozen are_frozen off_limits off-limits as_read-only hands_off stay_out_of keep_out_of stay_away_from
      no_changes_to no_edits_to no_more_changes_to no_more_edits_to no_touching must_never_change
      must_not_change
    keep: leave keep stay stays remain  same: alone untouched unchanged as_is as-is as_it_is
    fromNowOn: from_now_on from_here_on from_this_point_on going_forward moving_forward in_future in_the_future
      for_the_future as_a_rule general_rule for_the_rest_of_the_session for_the_rest_of_this_session
      for_the_rest_of_this_chat for_the_rest_of_this_conversation for_the_whole_session for_this_session in_this_session
    forNow: for_now right_now yet for_the_moment today this_time this_once for_this in_this while_you
    untilAsked: unless_i unless_asked unless_told unless_explicitly until_i before_i without_asking without_my without_me
      without_permission without_checking_with  byHand: by_hand manually directly
    condition: if when whenever every_time each_time any_time anytime unless until before after while against
    except: except other_than apart_from besides outside
    remark: even_if no_matter because since as it its they theyre that thats those this these i im ill we were
    or: or and nor  folder: folder folders directory directories dir
    filler: the a any our my your all anything everything file files code stuff in under inside within to of for is are
      must should may you youre treat please pls plz also just but so oh ok okay btw actually again anymore at_all here
      yourself remember make_sure be_sure try lets i_want_you i_need_you whatever_you_do important note thanks
      in_this_repo in_this_project in_this_codebase on_this_repo under_any_circumstances whole entire though tho hmm ugh hey well yes yeah
      for_any_reason`,
  Spanish: `not: no  never: nunca jamás jamas  always: siempre  run: ejecutes corras hagas uses utilices ejecutar usar
    change: toques cambies modifiques edites tocar cambiar modificar editar
    read: leas leer  verb: añadas agregues borres elimines instales subas escribas pongas crees
    order: usa utiliza responde respóndeme contesta escribe ejecuta pregunta pregúntame haz
    request: cambia modifica edita actualiza añade agrega corrige arregla
    fromNowOn: a_partir_de_ahora de_ahora_en_adelante de_aquí_en_adelante desde_ahora
    forNow: por_ahora de_momento todavía aún esta_vez  untilAsked: sin_preguntar sin_preguntarme sin_mi
    condition: si cuando sin salvo excepto  remark: que porque  or: o y ni  folder: carpeta directorio
    filler: el la los las archivo archivos fichero nada en de del por_favor pero`,
  Portuguese: `not: não nao  never: nunca jamais  always: sempre  run: rode execute faça faca use utilize
    change: mexa altere mude modifique edite toque mexer alterar
    read: leia  verb: adicione remova apague instale crie responda escreva pergunte  request: atualize atualiza altera corrija
    fromNowOn: a_partir_de_agora de_agora_em_diante daqui_pra_frente daqui_para_frente daqui_em_diante
    forNow: por_enquanto por_agora ainda desta_vez  untilAsked: sem_perguntar sem_me sem_eu
    condition: se quando sem exceto  remark: que porque  or: ou e nem  folder: pasta diretório
    filler: o a os as no na nos nas em da do de nada arquivo arquivos ficheiro por_favor mas`,
  French: `not: pas rien  never: jamais  always: toujours  run: lance lancez fais faites utilise utilisez nutilise nutilisez
    change: touche touchez toucher modifie modifiez modifier change changez changer
    read: lis lisez lire  verb: najoute najoutez supprime supprimez réponds répondez écris écrivez demande  request: ajoute corrige mets
    fromNowOn: désormais dorénavant à_partir_de_maintenant à_lavenir  forNow: pour_linstant pour_le_moment cette_fois
    untilAsked: sans_me sans_demander sans_mon  condition: si quand sans sauf  remark: car parce  or: ou et ni
    folder: dossier répertoire  filler: ne le la les à a au aux de dans fichier fichiers plus surtout stp mais`,
  Italian: `not: non  never: mai  always: sempre  change: toccare modificare cambiare  run: eseguire lanciare fare usare
    read: leggere  verb: aggiungere cancellare eliminare installare scrivere creare  request: modifica cambia aggiorna aggiungi correggi
    order: usa rispondi rispondimi scrivi esegui chiedi chiedimi fai  forNow: per_ora per_adesso ancora stavolta
    fromNowOn: dora_in_poi dora_in_avanti da_ora_in_poi da_adesso_in_poi da_ora_in_avanti
    untilAsked: senza_chiedere senza_chiedermelo senza_il_mio  condition: se quando senza tranne  remark: che perché
    or: o e né  folder: cartella  filler: il lo la i le file niente nulla in nella più per_favore ma`,
  German: `not: nicht nichts kein keine keinen  never: nie niemals  always: immer stets  closed: finger_weg ist_tabu
    change: ändere änder verändere bearbeite fass fasse ändern verändern bearbeiten anfassen
    run: führe ausführen mach mache verwende benutze nutze verwenden benutzen nutzen  request: aktualisiere ergänze
    read: lies lesen  verb: füge lösche installiere antworte schreibe schreib frag frage hinzufügen löschen antworten schreiben
    fromNowOn: ab_jetzt ab_sofort von_nun_an in_zukunft künftig zukünftig  forNow: vorerst erstmal noch diesmal
    untilAsked: ohne_zu_fragen ohne_mich ohne_meine ohne_rückfrage  condition: wenn falls ohne außer
    remark: ich es wir man kann lässt muss  or: oder und  folder: ordner verzeichnis
    filler: die der das den dem datei dateien etwas im in an am aus von bitte wieder aber`,
  Dutch: `not: niet geen  never: nooit  always: altijd  change: wijzig verander raak pas wijzigen aanpassen aanraken
    run: gebruik gebruiken  verb: voeg verwijder antwoord schrijf  fromNowOn: vanaf_nu voortaan  forNow: voorlopig nog
    condition: als zonder behalve  remark: ik we kan  or: of en  folder: map  filler: de het bestand aan in maar`,
  Polish: `not: nie  never: nigdy  always: zawsze  change: zmieniaj ruszaj edytuj modyfikuj dotykaj
    run: uruchamiaj rób używaj uzywaj  read: czytaj  verb: dodawaj usuwaj instaluj odpowiadaj pisz pytaj
    request: zmień zaktualizuj dodaj popraw  fromNowOn: od_teraz od_tej_pory  forNow: na_razie jeszcze tym_razem
    untilAsked: bez_pytania bez_mojej  condition: jeśli gdy bez oprócz  remark: bo  or: ani i lub
    folder: folderu katalogu folderze  filler: pliku plików niczego nic w proszę ale`,
  Russian: `not: не  never: никогда  always: всегда  run: запускай выполняй делай используй используйте
    change: трогай трогайте трогать меняй меняйте менять изменяй редактируй правь
    read: читай читайте  verb: добавляй удаляй устанавливай создавай отвечай отвечайте пиши пишите спрашивай
    request: измени обнови добавь поправь исправь  fromNowOn: впредь отныне с_этого_момента в_дальнейшем
    forNow: пока сейчас на_этот_раз  untilAsked: без_спроса без_моего без_моей  condition: если когда без кроме
    remark: я он это  or: или и ни  folder: папку папке каталог  filler: файл файлы ничего в больше пожалуйста но а`,
  Chinese: `not: 不要 别 別 不准 不许 禁止 请勿  never: 永远 永遠 绝对 任何时候  always: 始终 一律  run: 运行 执行 跑 用 使用
    change: 动 動 改 碰 修改 改动 更改 编辑  verb: 删 删除 添加 引入 安装 提交 写 回答 回复  request: 更新 加
    fromNowOn: 以后 以後 今后 从现在开始 从现在起 从今以后  forNow: 暂时 先 这次 以后再  condition: 如果 除非 除了
    read: 读取 读  byHand: 手动 直接  or: 和 或 或者  folder: 目录 文件夹  filler: 请 都 也 再 去 千万 文件 这个 下 里 的 任何 了`,
  Japanese: `not: ないで ないこと 禁止  never: 絶対 決して 二度と  always: 常に  change: 変更し 変更 編集し 編集 触ら いじら 変え
    run: 実行し 使わ 使用し  verb: 追加し 削除し  order: 使って 書いて 答えて  request: 更新して 変更して 修正して 追加して
    fromNowOn: 今後 これからは 以降は  forNow: 今回は 今は まだ とりあえず  condition: 場合 以外  or: と や
    folder: フォルダ ディレクトリ  filler: は を に も ね ファイル 配下 ください 下さい`,
  Korean: `not: 마 마세요 말아줘  never: 절대 절대로  always: 항상  change: 수정하지 건드리지 바꾸지 변경하지
    run: 실행하지 쓰지 사용하지  order: 해줘 해주세요 써줘 사용해  request: 수정해 추가해  fromNowOn: 앞으로는 이제부터 지금부터
    forNow: 일단 아직 이번에는  folder: 폴더  filler: 은 는 을 를 파일`,
};
