// The part of the shell launcher that gives a call to the agent's resident process, and exits if that answers. It goes
// on with the event in `$event` if not. hook/resident/ is the other side.
import { OUTCOMES, PAUSED, RING, UNANSWERED_VARIABLE } from '../../agents/hooks/runtime';
import { AGENT_IDS, PROFILES } from '../../agents/profiles';

/** A resident that gives no sign of life for this long is stuck. The agents give a hook ten seconds. */
const PATIENCE_SECONDS = 2;
const dialects = AGENT_IDS.map((id) => ({ id, ...PROFILES[id].hooks }));
const PASSED = [
  ...['PROMPTPILOT_HOME', 'PROMPTPILOT_COMPRESS_DISABLE', 'PROMPTPILOT_TELEMETRY_DISABLE'],
  ...dialects.flatMap(({ eventVariables }) => eventVariables),
].map((name) => `"${name}=\${${name}-}"`);

// A trap has the environment of a command, so it starts no resident. That finds the command's output through /proc.
const CASES = dialects.flatMap(({ id, pidVariable, exitTrap }) => {
  const find = pidVariable ? `agent=\${${pidVariable}-}` : 'find_grandparent';
  const trap = exitTrap ? [`${exitTrap.command}:*) event='' may_start=''; [ -d /proc/$$/fd ] && ${find} ;;`] : [];
  return [...trap, `${id}:* | *:${id}) event=$(PATH=$tools cat); ${find} ;;`];
});

export const ASK_RESIDENT = `# The agent's PATH may be empty, or begin in the project.
tools=/usr/bin:/bin:\${PATH-}
find_grandparent() {
  if read -r status </proc/$PPID/stat; then
    agent=\${status##*) ? }
    agent=\${agent%% *}
  else
    agent=$(PATH=$tools ps -o ppid= -p $PPID)
    agent=\${agent##* }
  fi
} 2>/dev/null

# Fails if the resident is dead, or has not taken the call or the latest request for a sign of life.
await_answer() {
  trap 'kill "$timer" 2>/dev/null' ${RING}
  while :; do
    [ -n "$pid" ] || read -r pid _ <"$resident"
    [ -z "$pid" ] || kill -s ${RING} "$pid" || return
    PATH=$tools sleep ${PATIENCE_SECONDS} >/dev/null &
    timer=$!
    [ -e "$call.answer" ] && wait "$timer"
    [ -e "$call.answer" ] || break
    [ ! -e "$call.event" ] && true 4>"$call.event" || return
  done
  kill "$timer"
  wait "$timer"
} 2>/dev/null

ask_resident() {
  resident=$residents/$agent call=$residents/$agent.$$ pid='' timer=''
  [ -d "$residents" ] && [ -w "$residents" ] || return
  [ -e "$resident" ] && read -r pid _ <"$resident"
  [ "$pid" != ${PAUSED} ] || return
  is_absent=yes
  [ -e "$resident" ] && { [ -z "$pid" ] || kill -0 "$pid"; } && is_absent=
  [ -z "$is_absent" ] || [ -n "$may_start" ] || return
  trap '' XFSZ
  printf '%s\\0' "$PWD" $# "$@" ${PASSED.join(' ')} "$event" >"$call.event" || return
  if [ -n "$is_absent" ]; then
    # Of the launchers that start at once, one can make the file.
    [ -n "$pid" ] || set -C
    true 4>"$resident" && start_resident
    set +C
    pid=''
  fi
  {
    await_answer
    read -r outcome <&3
    [ -e "$call.answer" ] || case $outcome in
      ${OUTCOMES.answered}) PATH=$tools exec cat <&3 ;;
      ${OUTCOMES.silent}) exit 0 ;;
      ${OUTCOMES.handedBack}) return ;;
    esac
  } 3<>"$call.answer"
  export ${UNANSWERED_VARIABLE}="$call"
} 2>/dev/null

agent='' may_start=yes
case \${1-}:\${2-} in
  ${CASES.join('\n  ')}
  *) exit 0 ;;
esac
case \${PROMPTPILOT_RESIDENT_DISABLE:-0} in 0 | false | no | off) [ -z "$agent" ] || ask_resident "$@" ;; esac`;
