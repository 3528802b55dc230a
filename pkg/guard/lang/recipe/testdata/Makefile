# Read by Make and by the real make -n, which must agree.
-include missing.mk
include settings.mk
CONTEXT ?= kind
KUBECTL = kubectl --context $(CONTEXT) \
	-n $(NAMESPACE)
NAMESPACE := shop # a comment
FILES = a.c b.c
FILES += dir/c.h
override FORCED += always
HASH = \#1
.DEFAULT_GOAL := ship
.PHONY: first ship
.SECONDARY:

ifeq ($(CONTEXT),live)
  STAGE = production
else ifneq "$(FROM_ENV)" ""
  STAGE = $(FROM_ENV)
else
  ifndef NOTHING
    STAGE = dev
  endif
endif

define deploy
	@echo deploying $(1) to ${2}
	-$(KUBECTL) apply -f $1.yaml
endef

define service
restart-$(1): ; $$(KUBECTL) rollout restart $(1) # kept
endef
$(foreach name,web worker,$(eval $(call service,$(name))))

first:
	echo first

ship: build | setup
	$(call deploy,web,$(STAGE))

	@for f in a b; do \
		echo $$f $^ $<; \
	done
ifdef FROM_ENV
	echo from the environment
endif

build setup: first
	+@true $@ $(FORCED) '$(HASH)' $(HOST)

live: CONTEXT = live
live: export STAGE := own
live: ship

scale-%: guard-%
	$(KUBECTL) scale $* $(@D) $(@F)

guard-%:
	@test -n "$*"

db\:reset:
	echo reset

one.x two.x: %.x: first
	echo $*

twice::
	echo 1
twice::
	echo 2

late:
	$(eval POD := web-0)
	echo $(POD)

functions:
	echo $(FILES:.c=.o) $(patsubst %.c,x/%,$(FILES)) $(subst .,-,$(FILES)) $(filter %.h,$(FILES)) $(filter-out %.h a%,$(FILES))
	echo $(word 2,$(FILES)) $(words $(FILES)) $(wordlist 2,9,$(FILES)) $(lastword $(FILES)) $(firstword $(MAKECMDGOALS)) $(sort b a b)
	echo $(dir $(FILES)) $(notdir $(FILES)) $(basename $(FILES)) $(addprefix -f ,$(FILES)) $(wildcard *.mk) $(strip  a   b )
	echo $(if $(NOTHING),yes,no) $(or $(NOTHING),b) $(and a,b) $(findstring in,$(CONTEXT)) $(origin CONTEXT) $($(STAGE)_HOST)
