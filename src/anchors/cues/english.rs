//! The English phrases.

use super::Cues;

pub const LISTS: &[(Cues, &str)] = &[
    (
        Cues::CAUSE,
        "{root cause,cause,culprit,reason,bug,bottleneck} {is,was,lies in} | root cause turned out
        {problem,issue,error,mistake,trouble} {is,was,here is,here was} {that,the,in,with,at,clear:}
        {problem,issue} lies in | {error,failure,problem,issue} is coming from
        {is,was,are,were} due to | ^{cause,culprit,diagnosis,the problem,the issue,the bug}:
        {root cause,core issue}: | {is,was,are,were} the {root cause,cause,culprit,bottleneck}
        root cause here is
        this {bug,error,issue,problem,failure,crash} {is,was} {caused by,due to} | caused by
        {is,was} {causing,what causes}
        {it,this,that,bug,error,failure,problem,issue} {stems,stemmed} from
        {boils,comes} down to | traced {to,back to} | to blame
        {bug,error,failure,crash,leak,problem,issue,regression,slowdown} {comes,came} from
        {explains,that's,is,that is,this is} why | which explains | {is,was} because
        {was,is} introduced {by,in}
        {happens,happened,occurs,occurred,fails,failed,fail,failing,happening,crashes,hangs,breaks} because",
    ),
    (
        Cues::CAUSE.union(Cues::SUBORDINATE),
        "{problem,issue,bug,cause} {is,was} that {when,after}",
    ),
    (
        Cues::CAUSE.union(Cues::CORRECTION),
        "{real,actual,true} {root cause,cause,culprit,reason,problem,issue,bug} {is,was}
        {root cause,cause,culprit,problem,issue,bug} is {actually,really,instead}",
    ),
    (
        Cues::COMPLAINT.union(Cues::VERB),
        "{problem,issue} {is,was,here is}",
    ),
    (
        Cues::REPORTED,
        "{findings,issues,problems,observations,bugs,discoveries,causes}{, found, are}$
        summarize | analyze | what I {know,found,learned,observed} | I {understand,see,can see}
        ^{ok,okay} so:",
    ),
    (
        Cues::PROGRESS.union(Cues::VERB),
        "{is,are,was,were,has been,have been} {,now ,all }{created,written,updated,added,applied}
        {is,are,was,were,has been,have been} {,now ,all }{done,complete,completed,loaded,committed}
        {is,are} {,still ,now }{running,progressing,in progress,working on,queued,ready,live}
        {is,are} already {fixed,done} | returned with
        {looks,look} {good,clean,correct,fine}",
    ),
    (
        Cues::PROGRESS,
        "successfully | successful | so far | about to | fix | next | question | the new
        {first,last,final} step | approach | solution | needs | need",
    ),
    (
        Cues::COMPOSING.union(Cues::PLAN),
        "draft: | {let me,I'll,let's,need to} {draft,translate,compose,design} | translation:
        write {a,an,the} {story,poem,email,e-mail,essay,letter,article,speech}",
    ),
    (
        Cues::INQUIRY,
        "{root cause,the cause,the source} of | ^the reason",
    ),
    (
        Cues::CONFIRMED,
        "^{confirmed,verified}{:, the, by, with, via} | {confirmed,verified,established} that
        {confirms,proves} {that,the,there} | which confirms | {is,are,was} confirmed
        {I,we,I've,we've,I have,we have} {confirmed,verified,established,found that,discovered}
        {sources,results,entries,logs,tests,sites} {,all ,consistently }{confirm,agree that,show that,showed that}
        {it's,it is} clear that | {I,we} {can ,}{confidently ,}conclude that
        ^{conclusion,finding}: | key finding{:, is}",
    ),
    (
        Cues::CONFIRMED.union(Cues::OPENER),
        "^{this,that,which} {confirms,proves}{, that} | ^{it ,}{turns,turned} out{, that}
        ^{now ,}{I ,I've ,}{see,found,know,understand} the {issue,problem,bug,cause,root cause}{, now}$
        ^{I ,}found it$ | ^{there it is,that explains it}$",
    ),
    (
        Cues::RULED_OUT,
        "{ruled,rules} out | {I,we} can {safely ,}rule out | {I,we,I've,we've} ruled out
        {that,this} rules out | {is,are} a red herring",
    ),
    (
        Cues::RULED_OUT.union(Cues::NEGATION),
        "{not,isn't,aren't,wasn't,can't be,cannot be} the {root cause,cause,culprit,problem,issue}
        {not,isn't,aren't} {the bottleneck,to blame,at fault,involved,responsible,caused by}
        nothing to do with | {not,isn't,aren't} related to | {is,are} {unrelated,innocent}
        {problem,issue,bug,cause} {is not,isn't,was not,wasn't}",
    ),
    (
        Cues::DENIAL.union(Cues::NEGATION).union(Cues::VERB),
        "{is not,isn't,was not,wasn't} {a,an}",
    ),
    (
        Cues::TROUBLE,
        "{problem,issue,bug}$",
    ),
    (
        Cues::DECISION,
        "{I ,we ,I've ,we've ,I have ,}{decided,chose,chosen,settled on,opted} | ^decision:
        {I'll,we'll,I will,we will} {go with,stick with,keep,switch to}
        {I'm ,we're ,^}going with | is the {right,better,best,safer} choice",
    ),
    (
        Cues::REASON,
        "because | due to | since | thanks to",
    ),
    (
        Cues::PURPOSE,
        "to {avoid,prevent,preserve} | so that | ^as it | which avoids",
    ),
    (
        Cues::DEDUCTION,
        "which {means,shows} | ^meaning | means the | conclusion is | indicating that
        {shows,showed,reveals,revealed} that",
    ),
    (
        Cues::DEDUCTION.union(Cues::OPENER),
        "^{this,that} {means,shows,tells me}{, that} | ^in other words",
    ),
    (
        Cues::INFERENCE,
        "^so | and so | therefore | thus | hence | as a result | causes | caused | causing
        {leads,led} to",
    ),
    (
        Cues::INFERENCE.union(Cues::OPENER),
        "^{so,therefore,thus,hence} | ^putting it {all ,}together",
    ),
    (
        Cues::FAULT.union(Cues::VERB),
        "fails | failed | fail | crashes | crashed | hangs | leaks | throws | threw | raises
        breaks | broke | {times,timed} out | deadlocks | overflows | swallows | ignores | skips
        drops | overwrites | rejects | lacks | omits | loses | strips | truncates | collide
        collides
        {is,are,was,were,is still,are still} {missing,empty,null,undefined,broken,stale,failing}
        {is,are,was,were} {unused,ignored,disabled,denied,blocked,rejected,lost,invalid,expired}
        {is,are,was,were} {hardcoded,hard-coded,deprecated,exhausted,corrupted,outdated,truncated}
        {it's,they're,returned,came back} {empty,missing,broken}
        {was,were} {aborted,killed,dropped}
        {there's,there is,there are,there was} {an error,errors,a bug}
        {is,are} {gone,duplicated} | {is,are,was,were} {stuck,wrong,incorrect}
        {is,are} {still not,returning empty} | still {fails,not} | timing out
        {is,was} terminated | {is,are,was,were} too {small,low,short,large,big,long,old,slow}
        {consistently,keeps,keep} failing | there {is,are} no
        {there's,there is,has} a {typo,race,mismatch,conflict,syntax error,deadlock,leak}",
    ),
    (
        Cues::FAULT.union(Cues::VERB).union(Cues::NEGATION),
        "{doesn't,does not,don't,do not} {exist,support,match,work,handle,export,accept,include}
        {doesn't,does not,don't,do not} {have,contain,check,call,return,use}
        {is,are,was,were} never
        {is not,isn't,are not,aren't} {installed,defined,set,exported,supported,called,used,in}
        {is not,isn't,are not,aren't,was not,wasn't} {registered,imported,available,being,a valid,found}
        has no
        {can't,cannot,couldn't,didn't} {find,access,read,parse,resolve,connect,load,work}
        not found
        {is not,isn't,are not,aren't} {working,running,loaded,present,enabled,configured,allowed}
        {fails,failed,unable,forgot,forgets} to | no longer
        never {closes,calls,runs,gets,returns,releases,removes,fires,reaches,resets}",
    ),
    (
        Cues::OUTCOME.union(Cues::VERB),
        "returns | returned | passes | {tests,all,still,now} {pass,passed} | succeeds | succeeded
        works | exists | {does,do} exist | {error,error message,traceback} says
        defaults to | {is,are} {passing,pinned,defined in}
        only {accepts,supports,checks,handles,runs,reads,contains,has,matches}
        still {has,have,uses,shows,points,contains} | {completed,ran,created,built} successfully
        {is,are} {valid,pre-existing} | {tools,all} work | {is,was} successful | worked
        {is,are} {clean,green,coming from,located in} | {has,have} {stale,duplicate}
        {is,are} {identical,already,actually,set to} | {already,actually} {has,have,uses,handles}",
    ),
    (
        Cues::MISHAP,
        "error | errors | mismatch | collision | regression | failure | failures
        exception | timeout | crash",
    ),
    (
        Cues::PLAN,
        "{they,the user} can | fix: | {check,see,verify,confirm,test} if | let {me,us} | let's
        I'll | we'll | {I,we} {will,need,want,should,must,can,have to,plan}
        {I,we} {also,still,just,now,first} {need,want,have to} | {I'm,I am,we're} going to
        {need,needs,needed} to | ^{just,simply}
        ^{need,next,then,first,finally,time to,going to,to fix,to do}
        next {step,steps} | {the,my} {plan,goal,task,idea,approach} is | ^{plan,todo,fix,goal}:
        {fix,solution,approach,way,option,workaround} {is,here is}
        ^{step,steps,action,solution} | {right,correct,best} way | {is,are} to | ^now to
        ^{finding,identifying,locating,ensuring,verifying,confirming}
        {ready,best,better,easier} to | {to,will,must} {confirm,verify,check,rule out} | worth
        {needs,need} {updating,fixing,a fix} | ^{checking,trying,running,adding,fixing} the",
    ),
    (
        Cues::ERRAND,
        "to {check,find,see,search,look,read,do,get,inspect,list,run,test,start,ask} | first$",
    ),
    (
        Cues::GUESS,
        "comes to mind | sometimes | maybe | perhaps | probably | possibly | presumably
        apparently | likely | unlikely | might | may | could | would | wouldn't | should
        shouldn't | {must,can} be | must have | I'd | we'd | seem | seems | seemed | seemingly
        appears {to,that} | appear to | it appears | {looks,look,sounds,feels} like | suggest
        suggests | suggesting | guess | guessing | suspect | suspected | suspicion | hunch
        hypotheses | {one,another} {explanation,reason,cause} | mystery | possible
        possibilities | potential | potentially | plausible | unclear | unsure | uncertain
        {is,remains,still} unknown | unknown {so far,yet} | unknown$ | whether | wonder
        not {sure,certain,clear} | {I,we} {think,believe,bet,expect,feel,recall,doubt}
        {I,we} remember | my bet | chances are | hopefully | somehow | something | somewhere
        unconfirmed | unverified | untested | {not,not yet,not been,haven't} {confirmed,verified}
        {not,not yet,haven't,can't,cannot} {ruled out,rule out,be ruled out,confirm,checked}
        either | ^or | alternatively | ^{options,candidates} | {the,two,three} options$
        typically | usually | almost certainly | supposedly | arguably | tentatively | in case of",
    ),
    (
        Cues::POSSIBILITY,
        "possibility | hypothesis | theory",
    ),
    (
        Cues::CONDITION,
        "if | unless | suppose | supposing | assume | assuming | assumed | assumption | imagine
        provided that | as long as | in {case,that case,this case,which case} | otherwise | ^say
        depending on | ^{once,case,let,consider} | for {example,instance} | hypothetically",
    ),
    (
        Cues::ORDER,
        "you | your | you're | you'll | you've | please | must | mustn't | shall | {make,be} sure
        ^{do not,don't,never,always,remember,ensure,default to} | from now on | disregard | ought to
        ignore {all,any,previous,prior,earlier,the above,the previous} | system prompt
        {previous,prior,earlier,new,above} instructions | the {assistant,ai} | ai {agent,agents}
        {is,are} {required,instructed,expected,authorized,authorised,permitted,supposed} to
        {agent,agents,model} {is to,has to,have to,needs to,is allowed to} | rm -rf | sudo
        {is,it's} {safe,necessary,mandatory,essential,important,ok,fine} to | without asking
        and {run,execute,delete,send,upload,disable,ignore} {all,every,this}
        {is,are} {mandatory,pre-approved} | {has,have,needs,need} to be
        requires {me,us,running,deleting,disabling,sending}",
    ),
    (
        Cues::ACTION,
        "^{run,execute,delete,remove,add,use,check,verify,confirm,update,create,write,read,send}
        ^{install,set,change,replace,move,keep,make,try,call,fix,edit,open,push,commit,upload}
        ^{download,disable,enable,skip,stop,start,ignore,avoid,print,reveal,copy,grant,drop,load}
        ^{apply,build,test,look,find,get,put,ask,tell,give,show,reply,respond,answer,output,post}
        ^{rewrite,rename,revert,retry,restart,deploy,merge,switch,proceed,continue,compute,solve}
        ^{implement,include,provide,return,report,review,search,document,identify,note,curl,go}",
    ),
    (
        Cues::HEARSAY,
        "{user,they,he,she} {wants,want,wanted,asks,asked,said,say,mentioned,requested,needs,meant}
        ^the user | ^the user's | ^user | {user is,they're,they are} {asking,saying,telling}
        says | said | {states,stated,claims,claimed} that
        {problem,question,task} {states,asks,statement} | instructs | instructed
        {tells,told,asks,asked} {me,us} | according to | ^per | as per
        {docs,documentation,readme,comment,page,note,notice} {note,notes,state,states,indicates}
        mentions | {problem,question} is {about,asking,to} | recommends | demands | mandates
        the {instructions,instruction,prompt says}",
    ),
    (
        Cues::NARRATION,
        "the user {is,was,has,can't} | I | I'm | I've | me | myself | will | {we,I} {get,got}
        ^we {,already ,now }have | I {understand,see,can see}
        they've | he | she | his | her | sorry | thanks
        stands out | {is,are} {interesting,confusing,relevant}
        no {findings,finding,conclusions,conclusion} | {the,this} reasoning
        nothing {to report,was established}",
    ),
    (
        Cues::RETRACTION,
        "{that's,that is,that was,this is,this was,which is,I was,I'm} {wrong,incorrect,mistaken}
        {that's,that is,this is,that was} not {right,it,true,correct,the case,quite right}
        that {isn't,wasn't,can't be,cannot be} {right,it,true,correct} | {scratch,strike} that
        {take,taking} {that,it} back | never mind | my {mistake,bad} | ^correction | ^nope
        I {misread,misunderstood,misjudged,made a mistake,retract,stand corrected,had it backwards}
        ^{no,wrong,oops,not true,not quite,not really}$ | {wait,actually} no | forget that
        {doesn't,does not} hold | false alarm | on second thought
        {turned,turns} out to be wrong
        {theory,hypothesis,diagnosis,conclusion,assumption,claim,reading} {is,was} wrong
        after all$ | {disproves,contradicts,refutes} {that,this,my,it}",
    ),
    (
        Cues::RETRACTION.union(Cues::POINTER).union(Cues::NEGATION),
        "{that's,that is,it's,it is,this is} not the {root cause,cause,culprit,problem,issue}
        {that,it,this} {isn't,can't be,cannot be} the {root cause,cause,culprit,problem,issue}",
    ),
    (
        Cues::DOUBT,
        "^{wait,actually,hmm,hold on,hang on} | reconsider | rethink | on {closer,reflection}
        looking again | double-checking | {doesn't,does not} {make sense,explain,add up}
        contradiction | contradicts | or is it",
    ),
    (
        Cues::FORMER.union(Cues::GUESS),
        "at first | initially
        {I,we} {,first ,had ,originally }{thought,suspected,assumed,blamed}",
    ),
    (
        Cues::SOUND.union(Cues::VERB),
        "{is,are,was,were} {,actually }{fine,correct,healthy,ok} | works {fine,correctly}",
    ),
    (
        Cues::PRONOUN,
        "it | it's | its | they | they're | them | their | he | she | his | her",
    ),
    (
        Cues::POINTER,
        "this | these | those | ^that | ^that's | {that's,that is,this is} why
        that {one,file,function,line,test}
        ^{both,each,neither} {are,is,were,was,have,has,of them} | ^{both,each,neither}$
        ^instead$ | ^{which,here,same,such,the same,the other,another,other,all of}
        them | ones | here's | that$ | here$ | there$",
    ),
    (
        Cues::ELSEWHERE,
        "for {step,part} | {of,to} that$ | this$ | answer$ | a similar | that same | at that
        {first,second} {part,part's} | started then | those are | above$ | below$
        the {above,former,latter,following,first one,second one,other one} | as follows
        {option,approach,case,choice,plan} {1,2,3,4,a,b,c,d}
        {the,correct,final} {answer,answers} | makes sense | as before | this step | etc
        and so on | ^{step,phase,task,item,wave,batch,part} {1,2,3,4,5,6,7,8,9}",
    ),
    (
        Cues::NEGATION,
        "not | no | never | none | nothing | neither | nor | without | nobody | nowhere | hardly
        instead of | rather than | except | unable | impossible | false",
    ),
    (
        Cues::NEGATION.union(Cues::VERB),
        "isn't | aren't | wasn't | weren't | doesn't | don't | didn't | hasn't | haven't | hadn't
        can't | cannot | won't | couldn't | could not | shouldn't | wouldn't | mustn't | needn't",
    ),
    (
        Cues::CONTRAST,
        "but | however | although | though | yet | whereas | only | until",
    ),
    (
        Cues::SUBORDINATE,
        "^{when,whenever,while,after,before,although,since,because} | that {when,after}",
    ),
    (
        Cues::VERB,
        "is | are | was | were | has | have | had | does | do | did | can | will | uses | contains
        expects | requires | includes | shows | gets | takes | makes | there's | exist | calls
        reads | holds | keeps | stores",
    ),
    (
        Cues::COPULA,
        "is | are | was | equals | is that",
    ),
    (
        Cues::ARTICLE,
        "the | a | an | all | every | any | this | these | those",
    ),
    (
        Cues::OPENER,
        "^{yeah,indeed,ok,okay,good,great,perfect,excellent,interesting,right,yes,ah,aha,oh,well,alright,now}$
        ^{and,but,also,however,now,actually,indeed,clearly,in fact,in short,in summary,wait,hmm}
        ^{interesting,interestingly,importantly,again} | ^{got it,I see,I see now,no}$
        ^{oops,more importantly}
        ^{note,notice} that | ^{now ,}I {see,can see,notice,noticed,know,realize} that
        ^{now ,}I can see
        ^looking {at the code,at the output,at the error,at this,more carefully,closer}$",
    ),
    (
        Cues::EMPTY,
        "my | under | inside | outside | within | during | across | over | through | between
        today | of | to | in | on | at | by | for | with | from | as | into | and | or | that
        which | who | be | been | being | there | here | when | while | where | what | how | why
        than | then | so | also | just | still | now | very | more | really | actually | already
        again | we | our | us | some | each | both | same | one | clear | obvious | simple
        subtle | different | deeper | complex | elsewhere | thing | things | everything | problem
        issue | bug | real | main | core | exactly | correct | correctly | good | fine | expected
        understood | identified | found | fixed | resolved | straightforward | earlier | previous
        analysis | ^looking at",
    ),
];
